pragma circom 2.0.0;

// The page's built-in circuit: each of two secret notes is a leaf under a public Merkle root, as in a private payment.
// It is here to be timed. Its round constants are plain cubes, and nobody has studied the hash that results.

// MiMC with x^7, made a hash by Miyaguchi and Preneel's construction. Four constraints a round.
template Hash() {
    var rounds = 91;
    signal input left;
    signal input right;
    signal output out;
    signal square[rounds];
    signal fourth[rounds];
    signal sixth[rounds];
    signal seventh[rounds];

    var state = right;
    for (var i = 0; i < rounds; i++) {
        var x = state + left + i ** 3;
        square[i] <== x * x;
        fourth[i] <== square[i] * square[i];
        sixth[i] <== fourth[i] * square[i];
        seventh[i] <== sixth[i] * x;
        state = seventh[i];
    }
    out <== state + 2 * left + right;
}

template MerkleRoot(depth) {
    signal input leaf;
    signal input position;
    signal input siblings[depth];
    signal output root;
    signal isRight[depth];
    signal swap[depth];
    component parents[depth];

    var node = leaf;
    var bits = 0;
    for (var i = 0; i < depth; i++) {
        isRight[i] <-- (position >> i) & 1;
        isRight[i] * (isRight[i] - 1) === 0;
        bits += isRight[i] * 2 ** i;
        swap[i] <== isRight[i] * (siblings[i] - node);
        parents[i] = Hash();
        parents[i].left <== node + swap[i];
        parents[i].right <== siblings[i] - swap[i];
        node = parents[i].out;
    }
    bits === position;
    root <== node;
}

template Notes(count, depth) {
    signal input secrets[count];
    signal input amounts[count];
    signal input positions[count];
    signal input siblings[count][depth];
    signal output roots[count];
    component leaves[count];
    component paths[count];

    for (var i = 0; i < count; i++) {
        leaves[i] = Hash();
        leaves[i].left <== secrets[i];
        leaves[i].right <== amounts[i];
        paths[i] = MerkleRoot(depth);
        paths[i].leaf <== leaves[i].out;
        paths[i].position <== positions[i];
        for (var j = 0; j < depth; j++) paths[i].siblings[j] <== siblings[i][j];
        roots[i] <== paths[i].root;
    }
}

component main = Notes(2, 20);
