package speculate

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
)

// A substring or a sum of strings is described by the parts of other strings that make it up. A sum then
// copies straight from those, and a length is known without the string. What is left unused is never made.

// mostParts keeps the code of one sum small.
const mostParts = 8

// part is count bytes of a string, from start on.
type part struct{ of, start, count mir.Value }

type description struct {
	parts  []part
	length mir.Value
	node   int // the block that computes the string
}

// stringRewriter rewrites the operations on strings of one function.
type stringRewriter struct {
	*optimizer
	b         *mir.Builder
	node      int
	described map[mir.Value]description
	readers   []int32 // how many instructions need each value's bytes
}

var aString = typeflow.Fact{Types: mir.Strings}

// computesOnStrings reports whether in is one of the operations on strings that may be moved and shared.
// A sum is not, as it can take any time.
func computesOnStrings(in *mir.Instr) bool {
	return slices.Contains([]mir.Op{ssa.OpStringLength, OpText, OpSubstring, OpShortSubstring, OpCutStart, OpCutCount}, in.Op)
}

// exposeStrings leaves alone the code that runs only once, as its new form is larger.
func (o *optimizer) exposeStrings() {
	repeated := slices.DeleteFunc(slices.Clone(o.Order), func(node int) bool { return o.isEntry && o.Loops().Depth(node) == 0 })
	r := &stringRewriter{optimizer: o, described: map[mir.Value]description{}, readers: ssa.UseCounts(o.Func)}
	for _, in := range o.Reached() {
		if o.stringMethod(in) == "length" {
			r.readers[in.Args[0]] -= int32(len(in.Args))
		}
	}
	ssa.Expand(o.Func, repeated, r.rewrite)
	ssa.PropagateCopies(o.Func)
	o.reanalyze()
}

// stringMethod returns the name of the string's method that in calls on ints alone, or is empty.
func (o *optimizer) stringMethod(in *mir.Instr) string {
	if in.Op != mir.OpMethod || in.Dst == mir.NoValue || o.Types(in.Args[0]) != mir.Strings {
		return ""
	}
	args := withoutRepeat(in)
	if slices.ContainsFunc(args, func(v mir.Value) bool { return o.Types(v) != mir.Ints }) {
		return ""
	}
	for _, row := range mir.Methods(mir.TypeString, in.Name) {
		if len(row.Params) == len(args) {
			return row.Name()
		}
	}
	return ""
}

// withoutRepeat returns the arguments of a method call, but for a first one that is the receiver again.
func withoutRepeat(in *mir.Instr) []mir.Value {
	if len(in.Args) > 1 && in.Args[1] == in.Args[0] {
		return in.Args[2:]
	}
	return in.Args[1:]
}

func (r *stringRewriter) rewrite(b *mir.Builder, node int, in *mir.Instr) bool {
	r.b, r.node = b, node
	switch method := r.stringMethod(in); {
	case method == "length":
		b.Effect(mir.OpCopy, "", r.lengthOf(in.Args[0])).Dst = in.Dst
	case method == "substring":
		r.substring(in.Dst, in.Args[0], withoutRepeat(in))
	case r.joinsPlainly(in):
		r.sum(in.Dst, r.textOf(in.Args[0]), r.textOf(in.Args[1]))
	case in.Op == mir.OpMethod && in.Name == "toString" && len(in.Args) == 1 && in.Dst != mir.NoValue && r.hasPlainText(in.Args[0]):
		b.Effect(mir.OpCopy, "", r.textOf(in.Args[0])).Dst = in.Dst
	default:
		return false
	}
	return true
}

func (r *stringRewriter) joinsPlainly(in *mir.Instr) bool {
	if in.Op != mir.OpBinop || in.Operator != mir.Add || in.Dst == mir.NoValue {
		return false
	}
	left, right := in.Args[0], in.Args[1]
	return r.Types(left) == mir.Strings && r.hasPlainText(right) || r.Types(right) == mir.Strings && r.hasPlainText(left)
}

func (r *stringRewriter) hasPlainText(v mir.Value) bool {
	return r.Types(v) != 0 && r.Types(v).Within(mir.Scalars&^mir.Nulls)
}

func (r *stringRewriter) textOf(v mir.Value) mir.Value {
	if r.Types(v) == mir.Strings {
		return v
	}
	return r.define(r.b, OpText, aString, v).Dst
}

func (r *stringRewriter) lengthOf(s mir.Value) mir.Value {
	known, isDescribed := r.described[s]
	if isDescribed {
		return known.length
	}
	constant, isConstant := r.Const(s)
	if isConstant {
		return r.integer(r.b, int64(len(constant.Text)))
	}
	return r.define(r.b, ssa.OpStringLength, anInt, s).Dst
}

func (r *stringRewriter) substring(dst, s mir.Value, bounds []mir.Value) {
	length := r.lengthOf(s)
	from, to := bounds[0], length
	if len(bounds) > 1 {
		to = bounds[1]
	}
	start := r.define(r.b, OpCutStart, anInt, length, from).Dst
	count := r.define(r.b, OpCutCount, anInt, s, length, start, to).Dst
	width, isKnown := r.distance(from, to)
	if isKnown && width > 0 && width <= rt.ShortString {
		r.b.Effect(OpShortSubstring, "", s, length, from, r.integer(r.b, width)).Dst = dst
	} else {
		r.b.Effect(OpSubstring, "", s, length, from, to).Dst = dst
	}
	r.described[dst] = description{[]part{{s, start, count}}, count, r.node}
}

// distance returns the constant that was added to from, if that is how to was computed.
func (r *stringRewriter) distance(from, to mir.Value) (int64, bool) {
	sum := r.Source(to)
	if sum.Op != mir.OpBinop || sum.Operator != mir.Add || sum.Args[0] != from {
		return 0, false
	}
	return r.Int(sum.Args[1])
}

func (r *stringRewriter) sum(dst, left, right mir.Value) {
	first, second := r.partsOf(left), r.partsOf(right)
	length := r.arithmetic(r.b, mir.Add, first.length, second.length)
	parts := slices.Concat(first.parts, second.parts)
	args := []mir.Value{length}
	for _, p := range parts {
		args = append(args, p.of, p.start, p.count)
	}
	r.b.Effect(OpJoin, "", args...).Dst = dst
	r.described[dst] = description{parts, length, r.node}
}

// partsOf looks into a sum only if nothing else needs it. If it is made anyway, it is better appended to.
func (r *stringRewriter) partsOf(s mir.Value) description {
	known, isDescribed := r.described[s]
	if isDescribed && (len(known.parts) == 1 || len(known.parts) < mostParts && known.node == r.node && r.readers[s] == 1) {
		return known
	}
	length := r.lengthOf(s)
	return description{parts: []part{{s, r.integer(r.b, 0), length}}, length: length}
}
