package dev.cipolla.studies.fhe;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gates in the order of their evaluation. A wire is a number: first the two constants, then the
 * inputs, and then one for each gate. A gate with a constant input is worked out, and not added.
 */
final class Circuit {
  static final int ZERO = 0;
  static final int ONE = 1;

  private static final int CONSTANTS = 2;

  private final int inputs;
  private final List<Gate> gates = new ArrayList<>();
  private int[] outputs = {};

  /** Named as in OpenFHE. NOT needs no bootstrapping, and so is nearly free. */
  enum Kind {
    AND,
    OR,
    XOR,
    NOT
  }

  record Gate(Kind kind, int left, int right) {}

  Circuit(int inputs) {
    this.inputs = inputs;
  }

  /** The wires of the so-manyth input of this width, the lowest bit first. */
  int[] input(int index, int bits) {
    return IntStream.range(0, bits).map(bit -> CONSTANTS + index * bits + bit).toArray();
  }

  int and(int a, int b) {
    return a == ZERO || b == ZERO ? ZERO : a == ONE ? b : b == ONE ? a : add(Kind.AND, a, b);
  }

  int or(int a, int b) {
    return a == ONE || b == ONE ? ONE : a == ZERO ? b : b == ZERO ? a : add(Kind.OR, a, b);
  }

  int xor(int a, int b) {
    return a == ZERO
        ? b
        : b == ZERO ? a : a == ONE ? not(b) : b == ONE ? not(a) : add(Kind.XOR, a, b);
  }

  int not(int a) {
    return a < CONSTANTS ? ONE - a : add(Kind.NOT, a, a);
  }

  /** The same inputs with only the gates that these outputs need. */
  Circuit giving(int[] wanted) {
    int first = CONSTANTS + inputs;
    BitSet needed = new BitSet();
    IntStream.of(wanted).forEach(needed::set);
    for (int i = gates.size() - 1; i >= 0; i--) {
      if (needed.get(first + i)) {
        needed.set(gates.get(i).left());
        needed.set(gates.get(i).right());
      }
    }
    Circuit lean = new Circuit(inputs);
    int[] moved = IntStream.range(0, first + gates.size()).toArray();
    for (int wire = needed.nextSetBit(first); wire >= 0; wire = needed.nextSetBit(wire + 1)) {
      Gate gate = gates.get(wire - first);
      moved[wire] = lean.add(gate.kind(), moved[gate.left()], moved[gate.right()]);
    }
    lean.outputs = IntStream.of(wanted).map(wire -> moved[wire]).toArray();
    return lean;
  }

  List<Gate> gates() {
    return gates;
  }

  int[] outputs() {
    return outputs;
  }

  /** The gates that need a bootstrapping. */
  int cost() {
    return (int) gates.stream().filter(gate -> gate.kind() != Kind.NOT).count();
  }

  /** Evaluates it on clear bits. */
  boolean[] evaluate(boolean[] given) {
    boolean[] wires = new boolean[CONSTANTS + inputs + gates.size()];
    wires[ONE] = true;
    System.arraycopy(given, 0, wires, CONSTANTS, inputs);
    int next = CONSTANTS + inputs;
    for (Gate gate : gates) {
      boolean left = wires[gate.left()];
      boolean right = wires[gate.right()];
      wires[next++] =
          switch (gate.kind()) {
            case AND -> left && right;
            case OR -> left || right;
            case XOR -> left != right;
            case NOT -> !left;
          };
    }
    boolean[] result = new boolean[outputs.length];
    IntStream.range(0, outputs.length).forEach(i -> result[i] = wires[outputs[i]]);
    return result;
  }

  private int add(Kind kind, int left, int right) {
    gates.add(new Gate(kind, left, right));
    return CONSTANTS + inputs + gates.size() - 1;
  }
}
