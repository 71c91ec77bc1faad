package aotprep

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// longestFoldedString keeps repeated doubling from blowing up the module.
const longestFoldedString = 256

var foldedOps = []mir.Op{mir.OpBinop, mir.OpCompare, mir.OpUnop, mir.OpSelect, mir.OpBranch}

// fold computes operations on constants, and takes the side of a branch or
// select that a constant picks. What would trap is left to trap.
func fold(f *function) bool {
	changed := false
	// Each round can leave phis with one input, and so new constants. The bound
	// keeps a long chain of them from costing a round each.
	for range 4 {
		folded, pathsRemoved := foldOnce(f)
		changed = changed || folded
		if !pathsRemoved {
			break
		}
		ssa.Tidy(f.Function)
		f.edited()
		f.unit.outdated = true
	}
	return changed
}

func foldOnce(f *function) (folded, pathsRemoved bool) {
	info := f.info()
	for _, in := range info.Reached() {
		if !slices.Contains(foldedOps, in.Op) {
			continue
		}
		a, known := info.Const(in.Args[0])
		if !known {
			continue
		}
		if in.Op == mir.OpBranch || in.Op == mir.OpSelect {
			if (a.Type != mir.TypeNull || in.Op == mir.OpSelect) && f.allow(in, "constant condition") {
				takeSide(in, isTrue(a))
				folded, pathsRemoved = true, true
			}
			continue
		}
		b, known := info.Const(in.Args[len(in.Args)-1])
		result, ok := foldOperator(in.Operator, a, b)
		if known && ok && f.allow(in, "constant operands") {
			ssa.BecomeConst(in, result)
			folded = true
		}
	}
	return folded, pathsRemoved
}

func takeSide(in *mir.Instr, truth bool) {
	side := 1
	if truth {
		side = 0
	}
	if in.Op == mir.OpBranch {
		ssa.TakeBranch(in, side)
		return
	}
	ssa.BecomeCopy(in, in.Args[1+side])
}

func isTrue(c mir.Const) bool {
	if c.Type == mir.TypeFloat {
		return c.Float() != 0
	}
	return c.Bits != 0 || c.Text != ""
}

// foldOperator gives a and b the same constant for a unop.
func foldOperator(op mir.Operator, a, b mir.Const) (mir.Const, bool) {
	both := a.Type.Set() | b.Type.Set()
	switch {
	case op == mir.Not:
		return mir.Bool(!isTrue(a)), a.Type != mir.TypeNull
	case op.Op() == mir.OpCompare:
		return foldCompare(op, a, b, both)
	case both == mir.Ints:
		return foldInts(op, a.Bits, b.Bits)
	case both == mir.Bools && op.Takes().Has(mir.Bools):
		bits, ok := foldInts(op, a.Bits, b.Bits)
		return mir.Bool(bits.Bits != 0), ok
	case both == mir.Floats:
		return foldFloats(op, a.Float(), b.Float())
	case op == mir.Add && both.Has(mir.Strings) && both.Within(mir.Strings|mir.Ints):
		joined := textOf(a) + textOf(b)
		return mir.String(joined), len(joined) <= longestFoldedString
	}
	return mir.Const{}, false
}

func textOf(c mir.Const) string {
	if c.Type == mir.TypeInt {
		return strconv.FormatInt(c.Bits, 10)
	}
	return c.Text
}

func foldCompare(op mir.Operator, a, b mir.Const, both mir.TypeSet) (mir.Const, bool) {
	var order int
	switch {
	case both == mir.Ints:
		order = cmp.Compare(a.Bits, b.Bits)
	case both == mir.Floats: // constants are finite
		order = cmp.Compare(a.Float(), b.Float())
	case both == mir.Strings:
		order = cmp.Compare(a.Text, b.Text)
	case !op.IsEquality() || both == mir.Ints|mir.Floats:
		return mir.Const{}, false
	case a != b:
		order = 1
	}
	holds := [...]bool{mir.Eq: order == 0, mir.Ne: order != 0, mir.Lt: order < 0, mir.Le: order <= 0, mir.Gt: order > 0, mir.Ge: order >= 0}
	return mir.Bool(holds[op]), true
}

func foldInts(op mir.Operator, a, b int64) (mir.Const, bool) {
	var result int64
	switch op {
	case mir.Add:
		result = a + b
	case mir.Sub:
		result = a - b
	case mir.Mul:
		result = a * b
	case mir.Div, mir.Mod:
		if b == 0 || b == -1 && a == math.MinInt64 {
			return mir.Const{}, false
		}
		result = a / b
		if op == mir.Mod {
			result = a % b
		}
	case mir.And:
		result = a & b
	case mir.Or:
		result = a | b
	case mir.Xor:
		result = a ^ b
	case mir.Shl:
		result = a << (b & 63)
	case mir.Shr:
		result = a >> (b & 63)
	case mir.Neg:
		result = -a
	default:
		result = ^a
	}
	return mir.Int(result), true
}

func foldFloats(op mir.Operator, a, b float64) (mir.Const, bool) {
	result := math.NaN()
	switch op {
	case mir.Add:
		result = a + b
	case mir.Sub:
		result = a - b
	case mir.Mul:
		result = a * b
	case mir.Div:
		result = a / b
	case mir.Neg:
		result = -a
	default:
	}
	// JSON cannot hold NaN or an infinity; a zero divisor, which traps, gives one of them.
	return mir.Float(result), !math.IsNaN(result) && !math.IsInf(result, 0)
}
