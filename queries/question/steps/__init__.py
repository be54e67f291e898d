"""The parser's steps. A `take_` function consumes the words of a `Sentence` that it recognises."""
