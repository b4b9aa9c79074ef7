"""Users' own Stan programs: checking, compiling and sampling them, under limits."""
