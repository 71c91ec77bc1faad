package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/facts"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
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
