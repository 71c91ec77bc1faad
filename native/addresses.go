package native

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
)

func advanced(address, words *lir.Expr) *lir.Expr {
	return lir.Binary(lir.OpAdd, address, lir.Binary(lir.OpShl, words, lir.Const(3)))
}

// element returns the address of an array's element.
func element(data, index *lir.Expr) *lir.Expr {
	return lir.Binary(lir.OpIn, advanced(data, index), lir.Const(rt.InElements))
}

// accessed returns the address of the element that in loads or stores, having checked the index if there is a length.
func (l *lowerer) accessed(in *mir.Instr, length []*lir.Expr) *lir.Expr {
	data, index := l.values[in.Args[0]].bits, l.values[in.Args[1]].bits
	if len(length) > 0 {
		l.need("Assume", lir.Binary(lir.OpLtUnsigned, index, length[0]))
	}
	if len(length) > 0 && l.PlainCompiler { // the index has just been computed
		return element(data, index)
	}
	return l.splitAddress(data, in.Args[1])
}

// nearby is how far apart, in either direction, elements can be that are reached from one address.
const nearby = 8

// indexTerms is an index as a sum of what its loop does not change, what it does, and a constant.
type indexTerms struct {
	fixed, changing *lir.Expr
	constant        int64
}

// splitAddress spells the address of an element that is known to be there, so that its neighbours differ only in a constant.
func (l *lowerer) splitAddress(data *lir.Expr, index mir.Value) *lir.Expr {
	terms := indexTerms{fixed: lir.Const(0), changing: lir.Const(0)}
	l.addTerms(&terms, index, 0)
	if !l.PlainCompiler {
		rest := lir.Binary(lir.OpAdd, terms.fixed, terms.changing)
		return element(data, &lir.Expr{Op: lir.OpAdd, NoWrap: true, X: rest, Y: lir.Const(terms.constant)})
	}
	// The fixed terms come first, so that their sum can leave the loop. The sum
	// is a little before the element, as an access can only have a positive offset.
	start := advanced(lir.Binary(lir.OpSub, data, lir.Const(8*nearby)), terms.fixed)
	return advanced(advanced(start, terms.changing), lir.Const(terms.constant+nearby))
}

func (l *lowerer) addTerms(terms *indexTerms, v mir.Value, depth int) {
	const deepest = 4
	in, loop := l.f.Source(v), l.f.Loops().Innermost[l.node]
	changes := loop == nil || l.f.Loops().Contains(loop, int(l.f.Defs[v].Node))
	isSum := in.Op == mir.OpBinop && l.f.Types(in.Args[0])|l.f.Types(in.Args[1]) == mir.Ints && depth < deepest
	step, isStep := l.stepOf(in)
	switch {
	case isSum && isStep && max(terms.constant+step, -terms.constant-step) <= nearby:
		terms.constant += step
		l.addTerms(terms, in.Args[0], depth+1)
	case isSum && changes && in.Operator == mir.Add:
		l.addTerms(terms, in.Args[0], depth+1)
		l.addTerms(terms, in.Args[1], depth+1)
	case changes:
		terms.changing = lir.Binary(lir.OpAdd, terms.changing, l.values[v].bits)
	default:
		terms.fixed = lir.Binary(lir.OpAdd, terms.fixed, l.values[v].bits)
	}
}

// stepOf returns the small constant that in adds to its first operand, if that is what it does.
func (l *lowerer) stepOf(in *mir.Instr) (int64, bool) {
	if in.Op != mir.OpBinop || in.Operator != mir.Add && in.Operator != mir.Sub {
		return 0, false
	}
	step, isConstant := l.f.Int(in.Args[1])
	if in.Operator == mir.Sub {
		step = -step
	}
	return step, isConstant && step >= -nearby && step <= nearby
}
