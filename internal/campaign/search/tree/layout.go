package tree

import (
	"cmp"
	"fmt"
	"slices"
)

// layout is what the lowering of each function needs to know of the whole program.
type layout struct {
	signatures []signature
	// namedFields holds the fields that the program loads or stores, and storedFields the latter.
	namedFields, storedFields map[string]bool
}

// signature is how a function is called. One that nothing calls has no name.
type signature struct {
	name string
	// method is its name as a method, if it is one.
	method string
	// passed lists the arguments that it gets, a receiver first. Inputs that nothing reads would only cost.
	passed []int
	// parameters lists the variables that get those.
	parameters []int
}

// Parameters lists the variables of the function at that position that get arguments.
func (l *layout) Parameters(position int) []int { return l.signatures[position].parameters }

// Arguments returns those of a call, for its callee's Parameters.
func (l *layout) Arguments(call *Node) (arguments []*Node) {
	for _, at := range l.signatures[call.Ref].passed {
		argument := null(Int) // the call was copied before its callee got this parameter
		if at < len(call.Kids) {
			argument = call.Kids[at]
		}
		arguments = append(arguments, argument)
	}
	return arguments
}

func (p *Program) layOut() *layout {
	l := &layout{signatures: make([]signature, len(p.Functions)), namedFields: map[string]bool{}, storedFields: map[string]bool{}}
	var visit func(*Node)
	reach := func(position int) {
		if l.signatures[position].name == "" {
			l.signatures[position] = p.signature(position)
			p.Functions[position].walk(visit)
		}
	}
	visit = func(n *Node) {
		switch n.Kind {
		case GetField:
			l.namedFields[n.Name] = true
		case SetField:
			l.namedFields[n.Name], l.storedFields[n.Name] = true, true
		case Call, FunctionName:
			for position, callee := range p.Functions {
				if position == n.Ref || callee.Overrides == n.Ref || callee.Name != "" {
					reach(position)
				}
			}
		default:
		}
	}
	l.signatures[0].name = "main"
	p.Functions[0].walk(visit)
	return l
}

func (p *Program) signature(position int) (s signature) {
	f := p.Functions[position]
	mentioned, parameters := f.Mentioned(), f.parameters()
	for at, ref := range parameters {
		if mentioned[ref] || position > 1 {
			s.passed = append(s.passed, at)
		}
	}
	receiver := slices.IndexFunc(s.passed, func(at int) bool { return f.Variables[parameters[at]].Type == Box })
	s.name = cmp.Or(f.Name, fmt.Sprintf("Small.f%d/%d", position, len(s.passed)))
	if f.Class != "" && receiver >= 0 {
		s.passed[0], s.passed[receiver] = s.passed[receiver], s.passed[0]
		s.method = fmt.Sprint("m", cmp.Or(f.Overrides, position))
		s.name = fmt.Sprintf("%s.%s/%d", f.Class, s.method, len(s.passed)-1)
	}
	for f.Name == "" && slices.ContainsFunc(p.Functions, func(other *Function) bool { return other.Name == s.name }) {
		s.name = "Own" + s.name
	}
	for _, at := range s.passed {
		s.parameters = append(s.parameters, parameters[at])
	}
	return s
}
