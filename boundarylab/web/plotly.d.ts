// The part of plotly.js that we use. figures/web_files.py makes the module from the Python package.

export interface Axis {
  range: [number, number];
  type: string;
  _offset: number;
  _length: number;
}

export interface Plot extends HTMLDivElement {
  data: object[];
  layout: object;
  _fullLayout?: { xaxis?: Axis; yaxis?: Axis };
  on(event: string, listener: () => void): void;
}

declare const Plotly: {
  react(plot: Plot, data: object[], layout: object, config?: object): Promise<unknown>;
  relayout(plot: Plot, changes: object): Promise<unknown>;
  purge(plot: Plot): void;
  toImage(plot: Plot, options: { format: "svg"; width: number; height: number }): Promise<string>;
};
export default Plotly;
