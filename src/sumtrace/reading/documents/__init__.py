"""One file as one document: text, PDF, Word, captions and transcripts."""
