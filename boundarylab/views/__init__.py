"""What views are made of. A view is a function of data and settings that yields blocks.

def view(data: Data, ctx: Context) -> Blocks:
    yield ctx.toolbar(DEPTH)
    tree = ctx.remember(grow, data.plane.problem, ctx.get(DEPTH))
    yield (picture := ctx.play(ctx.remember(timeline, tree, data.plane), STEP))
    yield ctx.tabs(VIEW, rules=rules(tree, picture.frame))
"""
