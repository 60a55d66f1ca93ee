pragma circom 2.0.0;

template Factors() {
    signal input a;
    signal input b;
    a * b === 33;
}

component main = Factors();
