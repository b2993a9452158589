"""How much data the app takes."""

MAX_MEGABYTES = 200  # of a file, also once it is unpacked
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CLASSES = 100
MAX_CELLS = 100_000_000  # of a table, and of a model's input after encoding and lifting
MAX_SPARSE_SHEET_CELLS = 2_000_000  # up to the furthest cell, of a sheet that is almost empty
MAX_DRAWN_POINTS = 5_000
FEWEST_ROWS = 3
MAX_SETTINGS_BYTES = 2 * 2**20  # with the drawing, from a saved file or a browser tab

# Of courses. Their files may take MAX_BYTES in all.
MAX_COURSE_FILES = 200
MAX_LESSON_BYTES = 100_000
MAX_PUBLISHED_STATES = 500  # that one lesson's controls can reach
MAX_PUBLISHED_MEGABYTES = 300

# Of models.
MAX_LIFTED_COLUMNS = 6000  # polynomial features
MAX_SCALED_SCORES = 20_000_000  # training rows × classes, where five scalings are compared
MAX_PATH_WEIGHTS = 20_000  # in a regularization path
MAX_COMPARED_WEIGHTS = 2000  # of a polynomial model that is tuned in every fold
MAX_COMPARED_CELLS = 50_000_000  # its rows × weights
MAX_REFITTED_WEIGHTS = 500  # of a polynomial model that is refitted on many samples
MAX_REFITTED_CELLS = 2_000_000  # its rows × weights
MAX_PENALISED_CELLS = 5_000_000  # rows × weights, of one that is refitted at each penalty
MAX_TREE_COUNTS = 10_000_000  # leaves × classes that a single tree could reach
MAX_OWN_SPLITS = 100  # in a tree built by hand
MAX_OWN_BRANCHES = 500  # of one of those splits
MAX_FOREST_DRAWS = 10_000_000  # trees × rows per tree, which bounds the nodes
MAX_FOREST_VOTES = 100_000_000  # trees × rows
MAX_FOREST_COUNTS = 20_000_000  # rows × classes of one of its trees
