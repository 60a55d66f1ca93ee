pragma circom 2.0.0;

template NonZero() {
    signal input in;
    signal output inverse;
    assert(in != 0);
    inverse <-- 1 / in;
    inverse * in === 1;
}

template Checked() {
    signal input a;
    signal input square;
    signal output inverse;
    log(a + 1);
    log(7);
    component nonZero = NonZero();
    nonZero.in <== a;
    inverse <== nonZero.inverse;
    a * a === square;
}

component main = Checked();
