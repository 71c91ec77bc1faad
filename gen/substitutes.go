package gen

import "github.com/prepcheck/prepcheck/mir"

// Policies use some operations so freely that they do not ask for them. These
// methods stand in front of the builder's, and substitute for what a program may not have.

func isShift(op mir.Operator) bool { return op == mir.Shl || op == mir.Shr }

func isBitwise(op mir.Operator) bool { return op == mir.And || op == mir.Or || op == mir.Xor }

// Apply builds an operation. For one on bits that the program may not have, it subtracts, which takes ints too.
func (f *function) Apply(op mir.Operator, args ...mir.Value) mir.Value {
	if isBitwise(op) && !f.has(Bitwise) || isShift(op) && !f.has(Bits) {
		op = mir.Sub
	}
	return f.Builder.Apply(op, args...)
}

// with applies an operator to v and a constant. Whatever the features,
// v & n is from 0 to n for a small n, and v | 1 is above 0 unless v is negative.
func (f *function) with(op mir.Operator, v mir.Value, n int64) mir.Value {
	const largestMask = 1 << 32
	switch {
	case f.has(Bitwise):
	case op == mir.And && n >= 0 && n <= largestMask:
		modulus := f.Int(n + 1)
		return f.Apply(mir.Mod, f.Apply(mir.Add, f.Apply(mir.Mod, v, modulus), modulus), modulus)
	case op == mir.Or && n == 1:
		op = mir.Add
	}
	return f.Apply(op, v, f.Int(n))
}

// Const builds a constant.
func (f *function) Const(c mir.Const) mir.Value { return f.constantIn(f.Builder, c) }

// constantIn builds a constant, or a comparison in the place of a bool that the program may not have.
func (p *program) constantIn(b *mir.Builder, c mir.Const) mir.Value {
	if c.Type != mir.TypeBool || p.has(BoolConstants) {
		return b.Const(c)
	}
	return b.Apply(mir.Eq, b.Int(c.Bits), b.Int(1))
}

// canStore reports whether a constant of that type may go into a collection.
func (p *program) canStore(t mir.Type) bool {
	return (t != mir.TypeNull || p.has(StoredNulls)) && (t != mir.TypeFloat || p.has(StoredFloats))
}
