"""Sentences, phrases, stems and spelling: the text rules that extraction and search share."""
