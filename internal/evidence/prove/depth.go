package prove

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// callDepths holds, for each function, the longest chains of calls that lead to it and from it.
type callDepths struct{ to, from map[*mir.Function]int }

// staysShallow reports whether a call from the named function cannot reach the limit on nested calls.
// Only then may it be inlined, as that takes one from the depth of all that it calls.
func (s *side) staysShallow(caller string, callee *mir.Function) bool {
	if s.depths == nil {
		callees, callers := map[*mir.Function][]*mir.Function{}, map[*mir.Function][]*mir.Function{}
		for _, f := range s.Module.Functions {
			callees[f] = s.calleesOf(f)
			for _, callee := range callees[f] {
				callers[callee] = append(callers[callee], f)
			}
		}
		s.depths = &callDepths{longestChains(s.Module.Functions, callers), longestChains(s.Module.Functions, callees)}
	}
	return s.depths.to[s.functions[caller]]+s.depths.from[callee] <= outcome.MaxCallDepth
}

func (s *side) calleesOf(f *mir.Function) []*mir.Function {
	var callees []*mir.Function
	seen := map[*mir.Function]bool{}
	for _, in := range f.Instrs() {
		for _, callee := range s.Callees(in) {
			if !seen[callee] {
				seen[callee], callees = true, append(callees, callee)
			}
		}
		if len(callees) == len(s.Module.Functions) {
			break
		}
	}
	return callees
}

// longestChains counts the functions on the longest path from each. One that leads to a cycle gets the limit.
func longestChains(functions []*mir.Function, next map[*mir.Function][]*mir.Function) map[*mir.Function]int {
	lengths := map[*mir.Function]int{}
	var visit func(f *mir.Function) int
	visit = func(f *mir.Function) int {
		if lengths[f] == 0 {
			lengths[f] = outcome.MaxCallDepth
			longest := 0
			for _, other := range next[f] {
				longest = max(longest, visit(other))
			}
			lengths[f] = min(longest+1, outcome.MaxCallDepth)
		}
		return lengths[f]
	}
	for _, f := range functions {
		visit(f)
	}
	return lengths
}
