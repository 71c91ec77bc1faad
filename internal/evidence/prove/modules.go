package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/facts"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// side is one module of a pair.
type side struct {
	*facts.Dispatch
	waived         interp.Differences
	functions      map[string]*mir.Function
	boxesWithField map[string][]string
	boxText        *term.Func

	shapes       map[*mir.Function]*shape
	methodLabels map[mir.Signature]string
	names        string
	depths       *callDepths
}

func newSide(m *mir.Module, waived interp.Differences) *side {
	s := &side{
		Dispatch: facts.NewDispatch(m), waived: waived, boxText: term.UserBoxText,
		functions: make(map[string]*mir.Function, len(m.Functions)), boxesWithField: map[string][]string{},
		shapes: map[*mir.Function]*shape{}, methodLabels: map[mir.Signature]string{},
	}
	for _, f := range m.Functions {
		s.functions[f.Name] = f
	}
	for _, box := range m.Boxes {
		for _, field := range box.Fields {
			s.boxesWithField[field.Name] = append(s.boxesWithField[field.Name], box.Name)
		}
	}
	if s.Symbols.IsConsole(mir.ConsoleBox) {
		s.boxText = term.BoxText
	}
	return s
}

func (s *side) shapeOf(f *mir.Function) *shape {
	if s.shapes[f] == nil {
		s.shapes[f] = newShape(f)
	}
	return s.shapes[f]
}

func (s *side) methodLabel(method mir.Signature) string {
	if s.methodLabels[method] == "" {
		s.methodLabels[method] = fmt.Sprintf("method %q", method.Name) + describe(s.Methods(method))
	}
	return s.methodLabels[method]
}

// allNames stands for all that decides where a computed name leads.
func (s *side) allNames() string {
	if s.names == "" {
		var names []string
		for _, f := range s.Module.Functions {
			names = append(names, fmt.Sprintf(" %q %d", f.Name, len(f.Params)))
		}
		slices.Sort(names)
		s.names = strings.Join(names, "")
	}
	return s.names
}

// mostParams is the number of arguments that either side's function of that name can see.
func (p *Prover) mostParams(name string) int {
	most := 0
	for _, s := range [2]*side{p.before, p.after} {
		if s.functions[name] != nil {
			most = max(most, len(s.functions[name].Params))
		}
	}
	return most
}

// tableFunc returns one function for all tables with the same values.
func (p *Prover) tableFunc(table *mir.Table) *term.Func {
	if p.tables[table] != nil {
		return p.tables[table]
	}
	f := term.Lookup(fmt.Sprint("table", len(p.tables)), table.Values)
	for other, itsFunc := range p.tables {
		if slices.Equal(other.Values, table.Values) {
			f = itsFunc
		}
	}
	p.tables[table] = f
	return f
}

// sameBody reports whether two functions are written alike.
func sameBody(a, b *mir.Function) bool {
	sameValue := func(v, w mir.Value) bool {
		return v == mir.NoValue && w == mir.NoValue || v != mir.NoValue && w != mir.NoValue && a.ValueID(v) == b.ValueID(w)
	}
	sameLabel := func(l, m mir.Label) bool { return a.BlockID(l) == b.BlockID(m) }
	sameInstr := func(i, j *mir.Instr) bool {
		return i.Op == j.Op && i.Operator == j.Operator && i.Extern == j.Extern && i.Name == j.Name && i.Const == j.Const &&
			sameValue(i.Dst, j.Dst) && slices.EqualFunc(i.Args, j.Args, sameValue) && slices.EqualFunc(i.Labels, j.Labels, sameLabel) &&
			(i.Op != mir.OpUnsupported || a.InstrText(i) == b.InstrText(j))
	}
	return slices.EqualFunc(a.Params, b.Params, sameValue) && slices.EqualFunc(a.Blocks, b.Blocks, func(x, y *mir.Block) bool {
		return sameLabel(x.Label, y.Label) && slices.EqualFunc(x.Instrs, y.Instrs, sameInstr)
	})
}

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

// unevenCalls returns the functions that the two sides of one do not call equally often.
func (p *Prover) unevenCalls(name string) map[string]bool {
	balance := map[string]int{}
	for sign, s := range map[int]*side{1: p.before, -1: p.after} {
		for _, in := range s.functions[name].Instrs() {
			if in.Op == mir.OpCall || in.Op == mir.OpMethod {
				for _, callee := range s.Callees(in) {
					balance[callee.Name] += sign
				}
			}
		}
	}
	uneven := map[string]bool{}
	for callee, difference := range balance {
		if difference != 0 {
			uneven[callee] = true
		}
	}
	return uneven
}
