import assert from "node:assert/strict";
import { test } from "node:test";
import { BARE, FULL, layOutTree, nearestBox, spread } from "../../boundarylab/web/geometry/tree.js";

const EM = 13;

/** A lopsided tree, level by level, the same for the same seed.
 * @param {number} seed @param {number} most */
function randomTree(seed, most) {
  const random = () => {
    seed = (seed * 16807) % 2147483647;
    return seed / 2147483647;
  };
  /** @param {number} parent @param {number} share */
  const node = (parent, share) => {
    const width = 30 + 120 * random();
    const labels = [
      { width, height: 21 },
      { width: Math.max(70, 0.7 * width), height: 64 },
    ];
    return { parent, share, labels };
  };
  const nodes = [node(-1, 1)];
  for (const [i, { share }] of nodes.entries()) {
    if (nodes.length >= most || (i > 2 && random() < 0.35)) continue;
    const branches = random() < 0.9 ? 2 : 5;
    for (let k = 0; k < branches; k++) nodes.push(node(i, share / branches));
  }
  return nodes;
}

/** @param {{ detail: number }[]} spots */
const labelled = (spots) => spots.filter((spot) => spot.detail !== BARE).length;

test("nodes keep their order, stay in the room, never overlap, and labels never shrink", () => {
  for (let seed = 1; seed <= 60; seed++) {
    const nodes = randomTree(seed, 10 * seed);
    const room = { width: 240 + 17 * ((seed * 7) % 60), height: 200 + 9 * ((seed * 11) % 60) };
    const spots = layOutTree(nodes, room, EM, [nodes.length - 1]);
    /** @type {number[]} */
    const depth = [];
    for (const [i, { left, top, width, height, detail }] of spots.entries()) {
      const { parent, labels } = nodes[i];
      depth[i] = i ? depth[parent] + 1 : 0;
      assert.ok(width > 0 && left > -1e-6 && left + width < room.width + 1e-6);
      assert.ok(top > -1e-6 && top + height < room.height + 1e-6);
      if (detail) assert.deepEqual({ width, height }, labels[detail - 1]);
      if (i) assert.ok(top > spots[parent].top + spots[parent].height);
      if (depth[i] === depth[i - 1]) assert.ok(left > spots[i - 1].left + spots[i - 1].width);
    }
    assert.ok(spots[0].detail && spots.at(-1)?.detail, `seed ${seed}`);
  }
});

test("a small tree is labelled in full, and a large one fills the room", () => {
  const room = { width: 420, height: 400 };
  assert.ok(layOutTree(randomTree(3, 2), room, EM).every((spot) => spot.detail === FULL));
  const spots = layOutTree(randomTree(3, 200), room, EM);
  assert.ok(spots.length > 150 && labelled(spots) < 50);
  assert.ok(Math.max(...spots.map((spot) => spot.top + spot.height)) > 0.99 * room.height);
  assert.ok(Math.max(...spots.map((spot) => spot.left + spot.width)) > 0.95 * room.width);
});

test("the route to a deep node is labelled before anything else", () => {
  const nodes = randomTree(3, 200);
  const route = [];
  for (let i = nodes.length - 1; i >= 0; i = nodes[i].parent) route.unshift(i);
  const spots = layOutTree(nodes, { width: 340, height: 400 }, EM, [nodes.length - 1], route);
  assert.ok(route.length > 6 && route.every((i) => spots[i].detail));
});

test("more room reveals more labels, and at last all", () => {
  const nodes = randomTree(3, 200);
  const counts = [1, 3, 40].map((zoom) =>
    labelled(layOutTree(nodes, { width: 400 * zoom, height: 400 * zoom }, EM)),
  );
  assert.ok(counts[0] < counts[1] && counts[2] === nodes.length);
});

test("crowded boxes share the push, and walls push back", () => {
  assert.deepEqual(spread([10, 50, 50], [10, 20, 20], 100), [10, 40, 60]);
  assert.deepEqual(spread([95, 99], [20, 20], 100), [70, 90]);
});

test("the nearest box within reach is picked", () => {
  const boxes = new Map([0, 30].map((left) => [left, { left, top: 0, width: 10, height: 10 }]));
  assert.equal(nearestBox(boxes, [22, 5], 14), 30);
  assert.equal(nearestBox(boxes, [5, 30], 14), undefined);
});

test("no size is negative, however little room there is", () => {
  for (const [width, height] of [
    [0, 0],
    [0, 300],
    [300, 0],
    [9, 5],
  ]) {
    const spots = layOutTree(randomTree(3, 40), { width, height }, EM, [5]);
    assert.ok(spots.every((spot) => spot.width >= 0 && spot.height >= 0));
  }
});
