"""One package a page: its settings, its calls to the engine, and its scenes."""
