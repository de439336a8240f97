"""One party of the FHE study, "client" or "server". It answers each line of JSON with one.

The two share a folder, which stands for the network: the public context, the bootstrapping keys
and ciphertexts go into it. The secret key stays in the client's memory.
"""
import json
import os
import sys
import time

import openfhe as fhe


def save(name, thing):
    if not fhe.SerializeToFile(name, thing, fhe.BINARY):
        raise OSError("cannot write " + os.path.abspath(name))
    return os.path.getsize(name)


def load(read, name):
    thing, found = read(name, fhe.BINARY)
    if not found:
        raise OSError("cannot read " + os.path.abspath(name))
    return thing


class Client:
    def keys(self, parameters):
        self.context = fhe.BinFHEContext()
        self.context.GenerateBinFHEContext(getattr(fhe, parameters), fhe.GINX)
        self.secret = self.context.KeyGen()
        self.context.BTKeyGen(self.secret)
        size = save("context", self.context) + save("keys", self.context.GetBTKey())
        return {"bytes": size}

    def encrypt(self, bits):
        cells = (self.context.Encrypt(self.secret, int(bit)) for bit in bits)
        return {"bytes": sum(save(f"in{i}", cell) for i, cell in enumerate(cells))}

    def decrypt(self, count):
        cells = (load(fhe.DeserializeLWECiphertext, f"out{i}") for i in range(count))
        return {"bits": [self.context.Decrypt(self.secret, cell) == 1 for cell in cells]}


class Server:
    def keys(self):
        self.context = load(fhe.DeserializeBinFHECryptoContext, "context")
        self.context.BTKeyLoad(load(fhe.DeserializeBinFHEBTKey, "keys"))
        os.remove("keys")
        return {}

    def evaluate(self, inputs, gates, outputs):
        wires = [self.context.EvalConstant(False), self.context.EvalConstant(True)]
        wires += [load(fhe.DeserializeLWECiphertext, f"in{i}") for i in range(inputs)]
        start = time.perf_counter()
        for done, gate in enumerate(gates):
            left, right = wires[gate["left"]], wires[gate["right"]]
            if gate["kind"] == "NOT":
                wires.append(self.context.EvalNOT(left))
            else:
                wires.append(self.context.EvalBinGate(getattr(fhe, gate["kind"]), left, right))
            if done % 20 == 0:
                print(json.dumps({"progress": done / len(gates)}), flush=True)
        seconds = time.perf_counter() - start
        size = sum(save(f"out{i}", wires[wire]) for i, wire in enumerate(outputs))
        return {"seconds": seconds, "bytes": size}


party = {"client": Client, "server": Server}[sys.argv[1]]()
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(getattr(party, request.pop("do"))(**request)), flush=True)
