// The shape of what Python sends. figures/marks.py and figures/scene.py explain the fields.

/**
 * @typedef {{ shape: number[], data: Uint8Array | Int32Array | Float32Array | Float64Array }} NdArray
 * @typedef {number | number[] | NdArray} Channel One value, one an item, or a row of those a frame.
 * @typedef {string | string[] | string[][]} Words The same for text.
 * @typedef {[x: number, y: number]} Point
 * @typedef {[low: number, high: number]} Range
 * @typedef {{ left: number, top: number, width: number, height: number }} Box
 * @typedef {(x: number, y: number, z?: number) => Point} Place From data to pixels.
 */

/**
 * @typedef {{ text: Words, numbers: { label: string, values: Channel, share: boolean }[] }} Tip
 * @typedef {{ count: number, x: Channel, y: Channel, z?: Channel, color: Channel,
 *   opacity: Channel, glide?: boolean, tip?: Tip }} Placed
 * @typedef {Placed & { start?: Channel, end?: Channel, fade?: boolean, ids?: Channel }} Items
 * @typedef {Items & { x1: Channel, y1: Channel, z1?: Channel, width: Channel,
 *   dashed: boolean }} TwoEnded
 * @typedef {Items & { kind: "points", shape: Channel, size: Channel, hollow: Channel }} Points
 * @typedef {TwoEnded & { kind: "segments" }} Segments
 * @typedef {TwoEnded & { kind: "boxes", fill: Channel, edge?: Channel, radius: number }} Boxes
 * @typedef {Items & { kind: "text", text: Words, size: number, align: CanvasTextAlign, dx: number,
 *   dy: number, bold: boolean, halo: boolean, room?: Channel, zooms: boolean }} Text
 * @typedef {Placed & { kind: "line", upto?: Channel, width: Channel, dashed: boolean,
 *   head?: boolean, fill: number }} Line
 * @typedef {{ layers: NdArray, extent: number[], glide: boolean, fade?: NdArray, levels?: NdArray,
 *   color: number, width: number }} Field
 * @typedef {Field & { kind: "regions", colors: number[], ramp: number[], reach: number,
 *   blend?: NdArray }} Regions
 * @typedef {Field & { kind: "contours", levels: NdArray, opacity: number }} Contours
 * @typedef {Points | Segments | Boxes | Text | Line | Regions | Contours} Mark
 */

/**
 * @typedef {{ label: string, color: number, shape: number | null, hollow: number,
 *   dashed: boolean }} LegendEntry
 * @typedef {{ kind: "chart" | "table" | "space" | "treechart", name: string, title: Words, note: Words,
 *   hint: string, span: number, tall: number, legend: LegendEntry[] }} PanelSpec
 * @typedef {PanelSpec & { rows: Words[][], header: boolean,
 *   button: [label: string, attributes: Record<string, string>] }} TableSpec
 * @typedef {PanelSpec & { marks: Mark[], alt: string }} CanvasSpec
 * @typedef {{ x: number, y: number, label: string, pivot: Point | null }} Handle
 * @typedef {CanvasSpec & { figure: string, hover: object[], handles: Handle[],
 *   scrub: (number | null)[] | null }} ChartSpec
 * @typedef {{ id: number, parent: number, start: number, end: number, share: number, label: number,
 *   mix: [code: number, share: number, rows: string][], title: string, question: string,
 *   name: string, test: string, prediction: string, rows: string, impurity: string, branch: string,
 *   answer: string, by_category: boolean, folded: string }} TreeNode
 * @typedef {CanvasSpec & { nodes: TreeNode[], classes: string[], selected: number[],
 *   route: number[], newest: number[][], colors: Record<string, number>, zoom_labels: string[],
 *   map: string }} TreeSpec
 * @typedef {Record<number, [light: string, dark: string]> & { paper: number }} Palette
 * @typedef {Record<string, string>} Messages From figures/messages.py.
 * @typedef {{ axis: string, labels: string[], values: number[], rounds_down: boolean,
 *   seconds: number, caption: Words, panels: PanelSpec[],
 *   scores: { label: Words, value: Words, detail: Words }[], palette: Palette,
 *   messages: Messages }} Scene
 */

/**
 * @typedef {object} Cue How to show a scene.
 * @property {string} picture Its name on the page.
 * @property {number} serial Of two cues, the one with the higher is newer.
 * @property {boolean} [held] A slider is being dragged.
 * @property {string} digest Differs whenever the scene does.
 * @property {string} story While this stays the same, the player keeps its place.
 * @property {number} frame Where to rest.
 * @property {boolean} pinned Open at that frame, instead of playing up to it.
 * @property {boolean} [sticky] Stay at the same value on the axis, if a scene was shown before.
 * @property {number} jump Changes when the player must go to that frame within a story.
 * @property {string} [panel] The enlarged one on the page, as "picture.number".
 * @property {number} scale Of text and lines.
 * @property {string} name Of saved files.
 * @property {string} subject The data and the target, which saved files show.
 * @property {(number[] | null)[]} [viewpoints] How each panel was turned or zoomed when saved.
 */

/**
 * @typedef {{ kind: "slider" | "list" | "box", name: string, label: string, help: string,
 *   texts: string[], labels: string[], at: number, whole: boolean, type_label: string,
 *   refusal: string, serial: number }} SliderSpec
 *   From views/sliders.py.
 */

/** @typedef {(name: string, value: object) => void} Report Tells the server what a visitor did. */

/**
 * @typedef {{ dark: boolean, scale: number, font: string, paper: string,
 *   color: (code: number) => string }} Theme
 * @typedef {{ place: Place, clip: Box, pixelsPerUnit: number }} Projection
 * @typedef {Theme & Projection & { time: number, ratio: number }} View All that painting needs:
 *   `time` is a frame with a fraction, and `ratio` the device's pixels per CSS pixel.
 */

export {};
