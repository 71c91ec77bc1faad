package mutants

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// changes reports whether an instruction may change any collection or box.
func changes(in *mir.Instr) bool {
	return in.Op == mir.OpFieldSet || isCall(in) || in.Op == mir.OpMethod && changesCollection(in.Name)
}

// changesCollection reports whether a method of that name may change an array or a map. One that neither has may do anything.
func changesCollection(name string) bool {
	rows := slices.Concat(mir.Methods(mir.TypeArray, name), mir.Methods(mir.TypeMap, name))
	return len(rows) == 0 || slices.ContainsFunc(rows, func(row *mir.Builtin) bool { return row.Effects.Has(mir.Changes) })
}

func isCall(in *mir.Instr) bool {
	return in.Op == mir.OpCall && !mir.IsPrint(in.Name) || in.Op == mir.OpCallValue
}

// reuseReads reuses what a read gave earlier in its block, until forgets says that an instruction changed it.
func reuseReads(isRead func(*mir.Instr) bool, forgets func(info *ssa.Info, read, in *mir.Instr) bool) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) {
		for _, block := range info.Func.Blocks {
			var reads []*mir.Instr
			for _, in := range block.Instrs {
				reads = slices.DeleteFunc(reads, func(read *mir.Instr) bool { return changes(in) && forgets(info, read, in) })
				if !isRead(in) || in.Dst == mir.NoValue {
					continue
				}
				at := slices.IndexFunc(reads, func(read *mir.Instr) bool {
					return read.Name == in.Name && slices.EqualFunc(read.Args, in.Args, info.Same)
				})
				if at >= 0 {
					ssa.BecomeCopy(in, reads[at].Dst)
				} else {
					reads = append(reads, in)
				}
			}
		}
	})
}

func sameReceiver(info *ssa.Info, read, in *mir.Instr) bool {
	return isCall(in) || info.Same(read.Args[0], in.Args[0])
}

func isFieldGet(in *mir.Instr) bool { return in.Op == mir.OpFieldGet }

// storeFacts has the type and the number of uses of each value.
type storeFacts struct {
	types TypeTable
	uses  []int32
}

// afterStore goes over each block, and calls visit with each instruction and the last set before it that nothing has undone.
func afterStore(undoes func(info *ssa.Info, store, in *mir.Instr) bool, visit func(f storeFacts, store, in *mir.Instr)) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) {
		facts := storeFacts{Optimistic(info), ssa.UseCounts(info.Func)}
		for _, block := range info.Func.Blocks {
			var store *mir.Instr
			for _, in := range block.Instrs {
				if store != nil && len(in.Args) >= 2 && in.Op == mir.OpMethod && slices.EqualFunc(store.Args[:2], in.Args[:2], info.Same) {
					visit(facts, store, in)
				}
				if isMethod(in, "set", 2) && facts.types[in.Args[0]] != mir.TypeNull && (store == nil || undoes(info, store, in)) {
					store = in
				} else if store != nil && undoes(info, store, in) {
					store = nil
				}
			}
		}
	})
}

func forward(_ storeFacts, store, in *mir.Instr) {
	if isGet(in) && in.Dst != mir.NoValue {
		ssa.BecomeCopy(in, store.Args[2])
	}
}

var aliasingBugs = []Mutant{
	{Name: "get-across-alias", Area: "aliasing", About: "a get is reused across a store through another name", Rewrite: reuseReads(isGet, sameReceiver)},
	{Name: "get-across-call", Area: "aliasing", About: "a read is reused across a call", Rewrite: reuseReads(
		func(in *mir.Instr) bool { return isGet(in) || isLength(in) }, func(_ *ssa.Info, _, in *mir.Instr) bool { return !isCall(in) })},
	{Name: "length-across-set", Area: "aliasing", About: "a length is reused across a set, which can add an element",
		Rewrite: reuseReads(isLength, func(_ *ssa.Info, _, in *mir.Instr) bool { return in.Name != "set" })},
	{Name: "field-across-alias", Area: "aliasing", About: "a field is reused across a store through another name", Rewrite: reuseReads(isFieldGet, sameReceiver)},
	{Name: "forward-any-store", Area: "aliasing", About: "a stored value is forwarded, though a set outside an array stores nothing",
		Rewrite: afterStore(func(_ *ssa.Info, _, in *mir.Instr) bool { return changes(in) }, forward)},
	{Name: "keys-differ-by-type", Area: "aliasing", About: `a store under "1" is taken not to touch the key 1`,
		Rewrite: afterStore(func(info *ssa.Info, store, in *mir.Instr) bool {
			if !isMethod(in, "set", 2) {
				return changes(in)
			}
			a, aKnown := info.Const(store.Args[1])
			b, bKnown := info.Const(in.Args[1])
			return !aKnown || !bKnown || a.Type == b.Type
		}, func(f storeFacts, store, in *mir.Instr) {
			if f.types[in.Args[0]] == mir.TypeMap {
				forward(f, store, in)
			}
		})},
}

// hoist moves out of loops the constants and copies, and whatever else movable accepts.
func hoist(movable func(info *ssa.Info, in *mir.Instr, home int, loop *cfg.Loop) bool) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) {
		ssa.Hoist(info, func(in *mir.Instr, home int, loop *cfg.Loop) bool {
			return in.Op == mir.OpConst || in.Op == mir.OpCopy || movable(info, in, home, loop)
		}, always)
	})
}

func hoistAll(match func(*mir.Instr) bool) func(*mir.Module) {
	return hoist(func(_ *ssa.Info, in *mir.Instr, _ int, _ *cfg.Loop) bool { return match(in) })
}

// unlessChangedByName hoists a read unless the loop changes its receiver under that very name.
func unlessChangedByName(isRead func(*mir.Instr) bool) func(*mir.Module) {
	return hoist(func(info *ssa.Info, read *mir.Instr, _ int, loop *cfg.Loop) bool {
		if !isRead(read) {
			return false
		}
		for node, in := range info.Reached() {
			if info.Loops().Contains(loop, node) && changes(in) && len(in.Args) > 0 && sameReceiver(info, read, in) {
				return false
			}
		}
		return true
	})
}

var hoistingBugs = []Mutant{
	{Name: "hoist-division", Area: "hoisting", About: "a division is hoisted, though it can trap", Rewrite: hoistAll(divides)},
	{Name: "hoist-untyped", Area: "hoisting", About: "arithmetic is hoisted whatever its operands' types",
		Rewrite: hoistAll(func(in *mir.Instr) bool { return in.Operator == mir.Sub || in.Operator == mir.Mul })},
	{Name: "hoist-newbox", Area: "hoisting", About: "a newbox is hoisted", Rewrite: hoistAll(func(in *mir.Instr) bool { return in.Op == mir.OpNewBox })},
	{Name: "hoist-call", Area: "hoisting", About: "a call with invariant arguments is hoisted", Rewrite: hoistAll(isCall)},
	{Name: "hoist-get", Area: "hoisting", About: "a get is hoisted past a store through another name", Rewrite: unlessChangedByName(isGet)},
	{Name: "hoist-length", Area: "hoisting", About: "a length is hoisted past a change through another name", Rewrite: unlessChangedByName(isLength)},
}

// deleteUnused deletes the matching instructions whose results nothing uses.
func deleteUnused(match func(*mir.Instr) bool) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) {
		uses := ssa.UseCounts(info.Func)
		ssa.DeleteIf(info.Func, func(in *mir.Instr) bool { return match(in) && (in.Dst == mir.NoValue || uses[in.Dst] == 0) })
	})
}

var deadCodeBugs = []Mutant{
	{Name: "dead-division", Area: "dead code", About: "an unused division is deleted, though it can trap", Rewrite: deleteUnused(divides)},
	{Name: "dead-untyped", Area: "dead code", About: "unused arithmetic is deleted whatever its operands' types",
		Rewrite: deleteUnused(func(in *mir.Instr) bool { return in.Op == mir.OpBinop && !divides(in) })},
	{Name: "dead-call", Area: "dead code", About: "a call whose result is unused is deleted", Rewrite: deleteUnused(isCall)},
	{Name: "dead-pop", Area: "dead code", About: "an unused pop is deleted", Rewrite: deleteUnused(func(in *mir.Instr) bool { return isMethod(in, "pop", 0) })},
	{Name: "dead-store", Area: "dead code", About: "a store is dead if another follows, though it is read through another name",
		Rewrite: afterStore(func(info *ssa.Info, store, in *mir.Instr) bool {
			return changes(in) || slices.ContainsFunc(in.Args, func(v mir.Value) bool { return in.Op.IsCall() && info.Same(v, store.Args[0]) })
		}, func(f storeFacts, store, in *mir.Instr) {
			if isMethod(in, "set", 2) && (store.Dst == mir.NoValue || f.uses[store.Dst] == 0) {
				*store = mir.Instr{Op: mir.OpNop, Name: "nop"}
			}
		})},
}
