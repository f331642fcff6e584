"""String work on whole columns of posts: cleaning, words, languages, stems and tags."""
