const kHues = [245, 140, 65, 315, 195, 25, 100, 280];

/** @param {number} rank The index of a move among its siblings. */
export const getHue = (rank) => kHues[rank % kHues.length];
