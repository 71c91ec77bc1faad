package mir

import (
	"fmt"
	"slices"
)

// Spelling is one way of writing a module as JSON. Real optimizers can react to it.
type Spelling string

// The spellings.
const (
	// AsIs leaves a module as it was read or made. A generated one is then Compact.
	AsIs Spelling = ""
	// Compact is one line, with op first in each instruction.
	Compact Spelling = "compact"
	// Sorted is one line, with sorted keys.
	Sorted Spelling = "sorted"
	// Indented is spread over lines, with op first.
	Indented Spelling = "indented"
	// UnifiedCalls is the unified dialect as Hakorune's compiler writes it: sorted and indented.
	UnifiedCalls Spelling = "unified"
)

// Spellings lists every spelling but AsIs.
var Spellings = []Spelling{Compact, Sorted, Indented, UnifiedCalls}

// ParseSpellings reads the name of a spelling, or "all".
func ParseSpellings(name string) ([]Spelling, error) {
	switch {
	case name == "all":
		return Spellings, nil
	case name == "" || slices.Contains(Spellings, Spelling(name)):
		return []Spelling{Spelling(name)}, nil
	}
	return nil, fmt.Errorf("no spelling named %q: choose from compact, sorted, indented, unified, all", name)
}

// Respelt returns the module in a spelling. One that is in the unified dialect stays in it.
func (m *Module) Respelt(s Spelling) *Module {
	if s == AsIs {
		return m
	}
	clone := m.Clone()
	clone.Layout = Layout{Sorted: s == Sorted || s == UnifiedCalls, Indented: s == Indented || s == UnifiedCalls}
	if s == UnifiedCalls && m.Dialect != Unified {
		clone.DropHints()
		clone.Dialect = Unified
		symbols := NewSymbols(clone)
		for _, f := range clone.Functions {
			f.unifyCalls(symbols)
		}
	}
	return clone
}

// mayRepeatReceiver reports whether a call on a collection means the same with its receiver repeated.
func mayRepeatReceiver(call *Instr) bool {
	if call.Name == "toString" || call.Name == "getField" || call.Name == "setField" {
		return false
	}
	rows := slices.Concat(Methods(TypeArray, call.Name), Methods(TypeMap, call.Name))
	return len(rows) > 0 && len(rows[0].Params) == len(call.Args)-1
}

// unifyCalls follows the compiler, which often repeats a collection as its own first argument.
func (f *Function) unifyCalls(symbols *Symbols) {
	isCollection, repeat := make([]bool, f.NumValues()), false
	for _, block := range f.Blocks {
		instrs := block.Instrs
		block.Instrs = nil
		for _, in := range instrs {
			switch in.Op {
			case OpNewBox:
				made, _ := symbols.Makes(in.Name)
				isCollection[in.Dst] = made.Set().Has(Collections)
			case OpCopy:
				isCollection[in.Dst] = isCollection[in.Args[0]]
			case OpCall:
				prints := IsPrint(in.Name) && symbols.Callee(in).Extern != nil
				if prints && symbols.Global("print", len(in.Args)).Extern != nil {
					in.Name, in.Extern = "print", false
				}
			case OpMethod:
				repeat = !repeat
				if repeat && isCollection[in.Args[0]] && !in.ByCallee && mayRepeatReceiver(in) {
					repeated := &Instr{Op: OpCopy, Dst: f.NewValue(), Args: []Value{in.Args[0]}}
					in.Args, block.Instrs = slices.Insert(in.Args, 1, repeated.Dst), append(block.Instrs, repeated)
				}
				in.ByCallee = true
			default:
			}
			block.Instrs = append(block.Instrs, in)
		}
	}
}
