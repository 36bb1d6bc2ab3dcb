"""Many models in one run: finding them, sharing them out, and remembering what is done."""
