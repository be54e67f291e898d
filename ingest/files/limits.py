"""The sizes past which a record or a file is refused. docs/libraries.md lists them."""

MEGABYTE = 1_000_000

LONGEST_ABSTRACT = 50_000  # characters
LONGEST_TITLE = 5_000
LONGEST_RECORD = 16 * MEGABYTE  # characters: room for thousands of authors and references
LARGEST_XML = 64 * MEGABYTE  # read whole, as are workbooks
LARGEST_WORKBOOK = 512 * MEGABYTE  # unpacked

# Libraries pack 3 to 5 times, and gzip can't pass 1,032.
HIGHEST_PACKING_RATIO = 500
UNPACKED_AT_ANY_RATIO = 32 * MEGABYTE
