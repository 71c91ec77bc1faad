package check

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Cause describes a finding without what is particular to its program, so that
// findings of one bug tend to have one cause, and findings of two bugs two. It
// is surest on a shrunk program.
func (r *Result) Cause(ctx context.Context, f *Finding) corpus.Cause {
	switch {
	case f.cause != corpus.Cause{}:
	case f.Kind == Missed:
		f.cause = corpus.Cause{Symptom: corpus.Overlooked, What: r.missedCause(f.Sites[0])}
	case f.Kind == Mismatch:
		pairs := change.Match(r.Before, r.After)
		// A read or call that stayed as it was only shows the harm done elsewhere.
		before, after := r.firstWrongValue(ctx, pairs)
		showsOnly := before == "" || before == "call" || before == "field_get" || strings.HasSuffix(before, "()")
		f.FromWrongValue = before != after || !showsOnly
		if f.FromWrongValue || before != "" && r.Before.Size() > largestDescribed {
			f.cause = corpus.Cause{Symptom: corpus.WrongValue, What: before, How: after}
		} else {
			f.cause = r.mismatchCause(pairs)
		}
	default:
		f.cause = Describe(r.After)
	}
	return f.cause
}

// largestDescribed is the size up to which a program is taken to be shrunk, so that all of it matters.
const largestDescribed = 40

// Describe says what a shrunk program does, for a finding that has nothing else to tell it from others by.
func Describe(m *mir.Module) corpus.Cause {
	if m.Size() > largestDescribed {
		return corpus.Cause{Symptom: corpus.Constructs}
	}
	shapes := map[string]bool{}
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			shapes[shape(in)] = true
		}
	}
	if shapes["phi"] { // a loop needs a counter and a test, which then say nothing about the bug
		maps.DeleteFunc(shapes, func(s string, _ bool) bool { return s == "+" || s == "-" || s == "compare" || s == "branch" })
	}
	return corpus.Cause{Symptom: corpus.Constructs, What: listShapes(shapes)}
}

func (r *Result) mismatchCause(pairs []*change.Pair) corpus.Cause {
	expected, actual := &r.Expected, &r.Actual
	sameSoFar := strings.HasPrefix(string(actual.Output), string(expected.Output)) || strings.HasPrefix(string(expected.Output), string(actual.Output))
	switch {
	case sameSoFar && expected.End == outcome.Trapped && len(actual.Output) >= len(expected.Output):
		return corpus.Cause{Symptom: corpus.DroppedTrap, What: r.trapping()}
	case r.Before.Size() > largestDescribed && actual.End == outcome.Trapped && expected.End != outcome.Trapped:
		return corpus.Cause{Symptom: corpus.AddedTrap}
	case r.Before.Size() > largestDescribed:
		return corpus.Cause{Symptom: corpus.OtherPath}
	}
	return r.changes(pairs)
}

// trapping describes the instruction at which the original trapped. That tells an
// optimizer that deletes unused instructions from one that simplifies used ones.
func (r *Result) trapping() string {
	f, in := r.Expected.Trace[0].Function, r.Expected.Trace[0].Instr
	if in.Op == mir.OpBranch {
		return "branch"
	}
	for _, user := range f.Instrs() {
		if in.Dst != mir.NoValue && slices.Contains(user.Reads(), in.Dst) {
			return shape(in)
		}
	}
	return "a result that nothing uses"
}

func methodShape(name string) string {
	if mir.MethodAccess(mir.TypeArray, name) == mir.ArrayLen {
		return "length"
	}
	return name
}

// shape is what an instruction does, without its operands.
func shape(in *mir.Instr) string {
	switch in.Op {
	case mir.OpBinop, mir.OpUnop:
		if in.Operator == mir.Div || in.Operator == mir.Mod {
			return "division"
		}
		return in.Operator.String()
	case mir.OpMethod:
		return methodShape(in.Name) + "()"
	case mir.OpCall, mir.OpCallValue:
		helper := mir.HelperNamed(in.Name)
		if helper != nil {
			return helper.Name
		} else if mir.IsPrint(in.Name) {
			return "print"
		}
		return "call"
	case mir.OpNop, mir.OpUnsupported:
		return in.Name
	case mir.OpNewBox:
		return "newbox"
	default:
		return in.Op.String()
	}
}

// tellingShapes lists the shapes, but for those that any program has.
func tellingShapes(shapes map[string]bool) string {
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(shapes)), func(s string) bool {
		return s == "const" || s == "copy" || s == "jump" || s == "ret" || s == "print" || s == "newbox"
	}), ", ")
}

// listShapes falls back on those, if there are no others.
func listShapes(shapes map[string]bool) string {
	telling := tellingShapes(shapes)
	if telling != "" || shapes["newbox"] {
		return cmp.Or(telling, "newbox")
	}
	return strings.Join(slices.Sorted(maps.Keys(shapes)), ", ")
}

// changes lists the shapes of which the optimized module has fewer; or else more; or else those that moved.
func (r *Result) changes(pairs []*change.Pair) corpus.Cause {
	type place struct {
		function, shape string
		block           int64
	}
	counts, placed, spelt := map[string]int{}, map[place]int{}, map[[2]string]int{}
	for sign, m := range map[int]*mir.Module{1: r.Before, -1: r.After} {
		for _, f := range m.Functions {
			for block, in := range f.Instrs() {
				counts[shape(in)] += sign
				spelt[[2]string{shape(in), f.InstrText(in)}] += sign
				placed[place{f.Name, shape(in), f.BlockID(block.Label)}] += sign
			}
		}
	}
	removed, added, moved := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for at, count := range placed {
		switch {
		case counts[at.shape] > 0:
			removed[at.shape] = true
		case counts[at.shape] < 0:
			added[at.shape] = true
		case count != 0:
			moved[at.shape] = true
		}
	}
	changed := map[string]bool{}
	for line, count := range spelt {
		if count != 0 {
			changed[line[0]] = true
		}
	}
	if slices.ContainsFunc(pairs, func(pair *change.Pair) bool { return pair.SwapsIDs }) { // then neither a block's id nor an instruction's text says anything
		moved, changed = movedAmongLoops(pairs), nil
	}
	for _, list := range []func(map[string]bool) string{tellingShapes, listShapes} {
		for i, shapes := range []map[string]bool{removed, added, moved, changed} {
			text := list(shapes)
			if text != "" {
				return corpus.Cause{Symptom: [...]corpus.Symptom{corpus.Removed, corpus.Added, corpus.Moved, corpus.Rewired}[i], What: text}
			}
		}
	}
	return corpus.Cause{Symptom: corpus.Reordered}
}

// movedAmongLoops returns the shapes of the instructions that are in more loops than they were, or in fewer.
func movedAmongLoops(pairs []*change.Pair) map[string]bool {
	moved := map[string]bool{}
	for _, pair := range pairs {
		for _, in := range pair.Before.Instrs {
			if in.Twin >= 0 && pair.After.Instrs[in.Twin].Depth != in.Depth {
				moved[shape(in.Instr)] = true
			}
		}
	}
	return moved
}
