package hako

import "github.com/prepcheck/prepcheck/mir"

// variable is a local, or if it has no name, the result of an expression that has several arms.
type variable struct {
	name     string
	value    mir.Value
	readOnly bool
}

// scope is a block that is being lowered.
type scope struct {
	outer *scope
	names map[string]int // positions in lowering.variables
	start int            // the position of its first variable
	// handler runs when the scope is left. It sees the variables of the outer scopes.
	handler *Block
}

func (l *lowering) openScope() {
	l.scope = &scope{outer: l.scope, names: map[string]int{}, start: len(l.variables)}
}

// closeScope leaves the innermost scope at its end.
func (l *lowering) closeScope() {
	l.runHandlers(l.scope.outer)
	l.variables, l.scope = l.variables[:l.scope.start], l.scope.outer
}

// runHandlers runs those of the scopes that are left on the way out to target, the innermost first.
func (l *lowering) runHandlers(target *scope) {
	current, loop, inHandler := l.scope, l.loop, l.inHandler
	for left := current; left != target; left = left.outer {
		if left.handler != nil {
			l.scope, l.loop, l.inHandler = left.outer, nil, true
			l.block(left.handler)
		}
	}
	l.scope, l.loop, l.inHandler = current, loop, inHandler
}

func (l *lowering) declareVariable(name string, value mir.Value) (slot int) {
	_, taken := l.scope.names[name]
	if taken {
		l.fail("%s is declared twice in one block", name)
	}
	slot = len(l.variables)
	l.scope.names[name] = slot
	l.variables = append(l.variables, variable{name: name, value: value})
	return slot
}

// lookUp returns the position of the variable that a name stands for here.
func (l *lowering) lookUp(name string) (slot int, found bool) {
	for s := l.scope; s != nil && !found; s = s.outer {
		slot, found = s.names[name]
	}
	return slot, found
}

func (l *lowering) slotOf(name string) int {
	slot, found := l.lookUp(name)
	if !found {
		l.fail("there is no variable %s; declare it with local", name)
	}
	return slot
}

// named returns the value under a variable's name. One that has no name yet takes it; any other is copied.
func (l *lowering) named(name string, value mir.Value) mir.Value {
	in := l.defs[value]
	if in == nil || in.Source().Variable != "" {
		in = l.define(mir.OpCopy, "", value)
		l.knownBoxes[in.Dst], l.records[in.Dst] = l.knownBoxes[value], l.records[value]
	}
	setVariable(in, name)
	return in.Dst
}

func setVariable(in *mir.Instr, name string) {
	source := in.Source()
	source.Variable = name
	in.SetSource(source)
}
