"""From the fields of a record, in any format, to a paper."""
