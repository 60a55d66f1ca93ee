pragma circom 2.0.0;

template Sum(n) {
    signal input terms[n];
    signal output out;
    var sum = 42;
    for (var i = 0; i < n; i++) sum += terms[i];
    out <== sum;
}

component main = Sum(0);
