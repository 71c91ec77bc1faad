package speculate

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// mostKinds is the number of kinds of box among which a method call is worth choosing in line.
const mostKinds = 12

// directCalls holds the calls that always reach one function.
type directCalls map[*mir.Instr]*mir.Function

// findDirectCalls turns the calls of user boxes' methods into calls of functions, and returns all the direct calls.
func findDirectCalls(analysis *typeflow.Analysis) directCalls {
	direct := directCalls{}
	for _, f := range analysis.Functions {
		if !f.Called {
			continue
		}
		size := f.Func.Size()
		ssa.Expand(f.Func, f.Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
			callee := analysis.Callee(in)
			if callee != nil && len(f.Overriders(in)) == 0 {
				direct[in] = callee.Func
			}
			versions := allVersions(f, in, analysis)
			if len(versions) == 0 || len(versions) > 1 && size > largestCaller {
				return false
			}
			size += 5 * (len(versions) - 1)
			direct.callVersions(b, in, versions)
			return true
		})
	}
	return direct
}

// allVersions returns a function for each kind of box that the receiver of a method call can be, or else nothing.
func allVersions(f *typeflow.Function, in *mir.Instr, analysis *typeflow.Analysis) []typeflow.Version {
	versions := f.OwnMethods(in)
	if len(versions) == 0 || len(versions) > mostKinds {
		return nil
	}
	receiver, allowed := f.Fact(in.Args[0]), mir.Boxes
	if mir.Methods(mir.TypeNull, in.Name) == nil { // so the call would trap on null
		allowed |= mir.Nulls
	}
	unfit := func(version typeflow.Version) bool {
		call := callOf(version, in.Args)
		return analysis.Callee(call) != version.Function || !version.GetsReceiver && len(f.Overriders(call)) > 0
	}
	if !receiver.Types.Within(allowed) || len(versions) != len(analysis.BoxNames(receiver.Sites)) || slices.ContainsFunc(versions, unfit) {
		return nil
	}
	return versions
}

func callOf(version typeflow.Version, args []mir.Value) *mir.Instr {
	if !version.GetsReceiver {
		args = args[1:]
	}
	return &mir.Instr{Op: mir.OpCall, Name: version.Func.Name, Args: slices.Clone(args)}
}

// callVersions builds a test of the receiver's kind for each version but the last.
func (direct directCalls) callVersions(b *mir.Builder, in *mir.Instr, versions []typeflow.Version) {
	args := slices.Clone(in.Args)
	args[0] = b.Define(ssa.OpNotNull, "", args[0]).Dst
	if len(versions) == 1 {
		direct.call(b, versions[0], args).Dst = in.Dst
		return
	}
	receiver, after := args[0], b.Func.NewBlock()
	result := &mir.Instr{Op: mir.OpPhi, Dst: in.Dst}
	for i, version := range versions {
		var next *mir.Block
		if i < len(versions)-1 {
			match := b.Func.NewBlock()
			next = b.Func.NewBlock()
			b.Branch(b.Define(ssa.OpIsBox, version.Box, receiver).Dst, match.Label, next.Label)
			b.Block = match
		}
		args[0] = b.Define(ssa.OpKnownBox, version.Box, receiver).Dst
		call := direct.call(b, version, args)
		call.Dst = b.Func.NewValue()
		result.AddIncoming(call.Dst, b.Block.Label)
		b.Jump(after.Label)
		b.Block = next
	}
	b.Block = after
	if in.Dst != mir.NoValue {
		after.Instrs = append(after.Instrs, result)
	}
}

func (direct directCalls) call(b *mir.Builder, version typeflow.Version, args []mir.Value) *mir.Instr {
	call := callOf(version, args)
	b.Block.Instrs = append(b.Block.Instrs, call)
	direct[call] = version.Func
	return call
}
