// Package ssa holds the analyses and edits of one MIR function that the
// optimizer, the native back end and the reducer have in common. Everything
// here expects a valid function.
package ssa

import (
	"iter"
	"slices"

	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// Operations that only the native back end uses. They
// never leave it: no module that is read or written holds one.
const (
	// OpSureHelper is an OpCall of a hot helper that gives up, where the helper
	// would meet a wrong receiver, an index out of range or an absent key.
	OpSureHelper mir.Op = mir.NumOps + iota
	// OpSureField is an OpFieldGet that gives up, where the field holds null but no null is ever stored in it.
	OpSureField
	// OpNotNull gives Args[0], or gives up if that is null.
	OpNotNull
	// OpIsBox says whether the user box Args[0] has the name Name.
	OpIsBox
	// OpKnownBox gives Args[0], which is known to be a user box with the name Name.
	OpKnownBox
	// OpLength is the length of the array Args[0], and OpStringLength that of the string.
	OpLength
	OpStringLength
	// OpAssume gives up unless the truth of Args[0] is Const.
	OpAssume
	// OpUnknownName ends the run as unsupported, by the name in the string Args[0].
	OpUnknownName
	// FirstPrivateOp starts the operations that no shared analysis knows.
	FirstPrivateOp
)

// Info answers questions about a function as it was when the Info was made.
type Info struct {
	*mir.Flow
	// Defs is indexed by value.
	Defs []mir.Def

	roots []mir.Value
	loops *cfg.Forest
}

// Analyze returns the Info of f.
func Analyze(f *mir.Function) *Info {
	info := &Info{Flow: mir.NewFlow(f), roots: make([]mir.Value, f.NumValues())}
	info.Defs = info.Flow.Defs()
	for _, in := range info.Reached() {
		if in.Op == mir.OpCopy {
			info.roots[in.Dst] = info.Root(in.Args[0])
		}
	}
	return info
}

// Reached yields each reachable instruction with the position of its block,
// in an order where definitions come before all uses but those in phis.
func (info *Info) Reached() iter.Seq2[int, *mir.Instr] {
	return func(yield func(int, *mir.Instr) bool) {
		for _, node := range info.Order {
			for _, in := range info.Func.Blocks[node].Instrs {
				if !yield(node, in) {
					return
				}
			}
		}
	}
}

// Loops returns the function's loops.
func (info *Info) Loops() *cfg.Forest {
	if info.loops == nil {
		info.loops = info.Flow.Loops()
	}
	return info.loops
}

// Latches lists the blocks of a loop that go back to its header.
func (info *Info) Latches(loop *cfg.Loop) []int {
	return slices.DeleteFunc(slices.Clone(info.Preds[loop.Header]), func(pred int) bool { return !info.Loops().Contains(loop, pred) })
}

// Root follows copies back from v to the value that they copy.
func (info *Info) Root(v mir.Value) mir.Value {
	if int(v) < len(info.roots) && info.roots[v] != mir.NoValue {
		return info.roots[v]
	}
	return v
}

// unknown stands for the definition of a parameter, or of a value made since the analysis.
var unknown = &mir.Instr{Op: mir.OpUnsupported}

// Source returns the instruction that computes v, looking through copies. For
// a parameter it returns an unsupported instruction, so it is never nil.
func (info *Info) Source(v mir.Value) *mir.Instr {
	v = info.Root(v)
	if int(v) < len(info.Defs) && info.Defs[v].Instr != nil {
		return info.Defs[v].Instr
	}
	return unknown
}

// Const returns the constant that v holds, if it is one.
func (info *Info) Const(v mir.Value) (mir.Const, bool) {
	source := info.Source(v)
	return source.Const, source.Op == mir.OpConst
}

// Int returns the int constant that v holds, if it is one.
func (info *Info) Int(v mir.Value) (int64, bool) {
	c, ok := info.Const(v)
	return c.Bits, ok && c.Type == mir.TypeInt
}

// Same reports whether a and b are copies of one value, or equal constants.
func (info *Info) Same(a, b mir.Value) bool {
	ca, aConst := info.Const(a)
	cb, bConst := info.Const(b)
	return info.Root(a) == info.Root(b) || aConst && bConst && ca == cb
}

// EdgeInto returns the condition that held on entering node, if node can be
// entered only by one side of a branch.
func (info *Info) EdgeInto(node int) (cond mir.Value, truth, ok bool) {
	preds := info.Preds[node]
	if len(preds) == 1 && node != 0 {
		return info.Edge(preds[0], node)
	}
	return mir.NoValue, false, false
}

// Edge returns the condition under which pred goes on to node, if it could also go elsewhere.
func (info *Info) Edge(pred, node int) (cond mir.Value, truth, ok bool) {
	if len(info.Succs[pred]) != 2 {
		return mir.NoValue, false, false
	}
	return info.Func.Blocks[pred].Terminator().Args[0], info.Succs[pred][0] == node, true
}

// UseCounts returns how often each value is named as an operand, anywhere in f.
func UseCounts(f *mir.Function) []int32 {
	counts := make([]int32, f.NumValues())
	for _, in := range f.Instrs() {
		for _, arg := range in.Args {
			counts[arg]++
		}
	}
	return counts
}

// HelperCalled returns the hot helper that in calls with the right number of arguments, or nil.
// The caller checks that no function of the module has taken its name.
func HelperCalled(in *mir.Instr) *mir.Helper {
	if in.Op != mir.OpCall && in.Op != OpSureHelper {
		return nil
	}
	helper := mir.HelperNamed(in.Name)
	if helper != nil && len(in.Args) == 1+helper.Access.Arity() {
		return helper
	}
	return nil
}
