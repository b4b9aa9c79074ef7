"""A model as a Stan program and its data. The program is put together from the `.stan` templates."""
