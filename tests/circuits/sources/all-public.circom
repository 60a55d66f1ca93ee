pragma circom 2.0.0;

template Square() {
    signal input root;
    signal input square;
    root * root === square;
}

component main {public [root, square]} = Square();
