package aotprep

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// collectionsHot rewrites get, set, push, has and length on arrays and maps to
// hot helpers.
//
// A helper is not its method, so each rewrite makes up for the difference. It
// rebuilds the method's result where that is used, and guards against the
// arguments on which the two part, unless types or ranges rule those out. The
// generic call then stays behind the guard, where ordinary arguments never go.
func collectionsHot(f *function) bool {
	calls := findHotCalls(f)
	if len(calls) == 0 {
		return false
	}
	r := hotRewriter{function: f, consts: map[mir.Const]mir.Value{}}
	for _, in := range f.Blocks[0].Instrs {
		if in.Op != mir.OpConst {
			break
		}
		r.consts[in.Const] = in.Dst
	}
	var nodes []int
	for _, call := range calls {
		nodes = append(nodes, call.node)
	}
	ssa.Expand(f.Function, slices.Compact(nodes), func(b *mir.Builder, _ int, in *mir.Instr) bool {
		if len(calls) == 0 || calls[0].Instr != in {
			return false
		}
		r.Builder = b
		r.rewrite(&calls[0])
		calls = calls[1:]
		return true
	})
	f.Blocks[0].Instrs = slices.Insert(f.Blocks[0].Instrs, 0, r.newConsts...)
	f.edited()
	return true
}

type hotRewriter struct {
	*function
	*mir.Builder
	consts    map[mir.Const]mir.Value // those at the top of the entry block
	newConsts []*mir.Instr
	fallback  *mir.Block // of the call being rewritten, once it has a guard
}

func (r *hotRewriter) constant(c mir.Const) mir.Value {
	if r.consts[c] == mir.NoValue {
		r.consts[c] = r.NewValue()
		r.newConsts = append(r.newConsts, &mir.Instr{Op: mir.OpConst, Dst: r.consts[c], Const: c})
	}
	return r.consts[c]
}

// guard goes on if cond holds, and otherwise to the generic call.
func (r *hotRewriter) guard(cond mir.Value) {
	next := r.NewBlock()
	if r.fallback == nil {
		r.fallback = r.NewBlock()
	}
	r.Branch(cond, next.Label, r.fallback.Label)
	r.Block = next
}

func (r *hotRewriter) guardType(v mir.Value, name string) {
	r.guard(r.Define(mir.OpTypeCheck, name, v).Dst)
}

func (r *hotRewriter) rewrite(call *hotCall) {
	r.fallback = nil
	if call.checkReceiver {
		r.guardType(call.args[0], call.access.BoxName())
	}
	if call.checkRepeat {
		r.guard(r.Apply(mir.Eq, call.Args[0], call.Args[1]))
	}
	if call.checkIndex {
		r.guardType(call.args[1], "Integer")
	}
	dst := mir.NoValue
	if call.used {
		dst = call.Dst
	}
	result := r.fastPath(call)
	if r.fallback == nil {
		ssa.Bind(r.Builder, dst, result)
		return
	}
	fast, join := r.Block, r.NewBlock()
	r.Jump(join.Label)
	r.Block = r.fallback
	r.fallback.Instrs = append(r.fallback.Instrs, call.Instr)
	r.Jump(join.Label)
	r.Block, call.Dst = join, mir.NoValue
	if call.used {
		call.Dst = r.NewValue()
		phi := r.Phi()
		phi.Dst = dst
		phi.AddIncoming(result, fast.Label)
		phi.AddIncoming(call.Dst, r.fallback.Label)
	}
}

// fastPath builds the helper call, and returns the method's result if that is used.
func (r *hotRewriter) fastPath(call *hotCall) mir.Value {
	if !call.used {
		return r.helper(call, call.access)
	}
	switch call.access {
	case mir.ArrayGet:
		return r.arrayGet(call)
	case mir.MapGet:
		if !call.present {
			r.guard(r.helper(call, mir.MapHas))
		}
	case mir.ArraySet, mir.ArrayPush:
		r.helper(call, call.access)
		return r.constant(mir.Const{})
	case mir.MapSet:
		key := call.args[1]
		if call.keyMayBeNull {
			key = r.Select(r.Apply(mir.Eq, key, r.constant(mir.Const{})), r.constant(mir.String("void")), key)
		}
		message := r.Apply(mir.Add, r.constant(mir.String("Set key: ")), key) // first: the store can change the key's text
		r.helper(call, call.access)
		return message
	case mir.MapHas:
		if !call.onlyTested {
			return r.Apply(mir.Ne, r.helper(call, call.access), r.constant(mir.Int(0)))
		}
	default:
	}
	return r.helper(call, call.access)
}

// arrayGet turns the helper's 0 outside the array into the method's null, without a branch.
func (r *hotRewriter) arrayGet(call *hotCall) mir.Value {
	index, inside := call.args[1], mir.NoValue
	if !call.present {
		inside = r.Apply(mir.Lt, index, r.helper(call, mir.ArrayLen))
	}
	if !call.nonNegative {
		nonNegative := r.Apply(mir.Ge, index, r.constant(mir.Int(0)))
		if inside == mir.NoValue {
			inside = nonNegative
		} else {
			inside = r.Select(nonNegative, inside, nonNegative)
		}
	}
	element := r.helper(call, mir.ArrayGet)
	if inside == mir.NoValue {
		return element
	}
	return r.Select(inside, element, r.constant(mir.Const{}))
}

func (r *hotRewriter) helper(call *hotCall, access mir.Access) mir.Value {
	return r.Extern(r.unit.helperFor(access, call.intKey, call.intValue), call.args[:1+access.Arity()]...)
}

// helperFor returns the first helper that takes the arguments.
func (u *unit) helperFor(access mir.Access, intKey, intValue bool) string {
	at := slices.IndexFunc(mir.Helpers, func(h mir.Helper) bool {
		return h.Access == access && (intKey || !h.IntKey) && (intValue || !h.IntValue) && (!h.Classic || !u.CurrentHelpers)
	})
	return mir.Helpers[at].Name
}
