package hako

import (
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// block lowers a block, and returns the value of its last statement or NoValue.
func (l *lowering) block(block *Block) mir.Value {
	outer := l.scope
	l.openScope()
	result := mir.NoValue
	for _, stmt := range block.Stmts {
		result = l.stmt(stmt)
	}
	for l.scope != outer { // each fini has opened another
		l.closeScope()
	}
	return result
}

// stmt lowers a statement, and returns its value or NoValue.
func (l *lowering) stmt(stmt Stmt) mir.Value {
	defer l.moveTo(l.moveTo(stmt.Position()))
	outer := l.skipped
	l.skipped = !l.reachable
	defer func() { l.skipped = outer }()
	switch s := stmt.(type) {
	case *Block:
		return l.block(s)
	case *ExprStmt:
		return l.wholeStatement(s.Value)
	case *Assign:
		return l.assign(s)
	case *Local:
		return l.local(s)
	case *If:
		l.ifStatement(s)
	case *GuardLet:
		l.guardLet(s)
	case *Loop:
		l.whileLoop(s)
	case *RangeLoop:
		l.rangeLoop(s)
	case *Break:
		l.exitRound("break", func(loop *loopExits) *label { return loop.end })
	case *Continue:
		l.exitRound("continue", func(loop *loopExits) *label { return loop.next })
	case *Return:
		l.returnStatement(s)
	case *PrintStmt:
		value := l.expr(s.Value)
		l.effect(mir.OpCall, mir.Print, value).Extern = true
		return value
	case *Cleanup:
		l.openScope()
		l.scope.handler = s.Handler
		result := l.block(s.Body)
		l.closeScope()
		return result
	case *Fini:
		l.openScope()
		l.scope.handler = s.Handler
	default:
		l.fail("%T is no statement", stmt)
	}
	return mir.NoValue
}

func (l *lowering) local(s *Local) mir.Value {
	value := l.named(s.Name, l.firstValue(s.Value))
	l.declareVariable(s.Name, value)
	return value
}

func (l *lowering) firstValue(e Expr) mir.Value {
	if e == nil {
		return l.null()
	}
	return l.exprOrRecord(e)
}

// wholeStatement lowers an expression that is all of a statement. If that is a match, its arms may jump out.
func (l *lowering) wholeStatement(e Expr) mir.Value {
	match, isMatch := e.(*Match)
	if !isMatch {
		return l.expr(e)
	}
	defer l.moveTo(l.moveTo(match.Pos))
	return l.match(match, l.statementArm)
}

func (l *lowering) statementArm(e Expr) mir.Value {
	block, isBlock := e.(*Block)
	if !isBlock {
		return l.wholeStatement(e)
	}
	return l.noRecord(l.blockValue(block))
}

func (l *lowering) assign(s *Assign) mir.Value {
	source := s.Value
	if s.Op != "" { // written out, so the parts of the target are evaluated twice
		source = &Binary{s.Pos, s.Op, s.Target, s.Value}
	}
	var value mir.Value
	switch target := s.Target.(type) {
	case *Name:
		slot := l.slotOf(target.Name)
		if l.variables[slot].readOnly {
			l.fail("%s is the index of a range, and cannot be assigned", target.Name)
		}
		value = l.named(target.Name, l.exprOrRecord(source))
		if l.recordType(value) != l.recordType(l.variables[slot].value) {
			l.fail("%s must hold one type of record from its declaration on, or none", target.Name)
		}
		l.set(slot, value)
	case *FieldOf:
		owner := l.fieldOwner(target)
		if l.records[owner] != nil {
			l.fail("a field of a record cannot be assigned; make another record with `with`")
		}
		value = l.expr(source)
		l.effect(mir.OpFieldSet, target.Name, owner, value)
	case *Index:
		owner := l.expr(target.Owner)
		key := l.expr(target.Key)
		value = l.expr(source)
		l.callMethod(owner, "set", key, value)
	default:
		l.fail("only a variable, a field or an element can be assigned")
	}
	return value
}

func (l *lowering) ifStatement(s *If) {
	then, end := l.newLabel(), l.newLabel()
	otherwise := end
	if s.Else != nil {
		otherwise = l.newLabel()
	}
	l.condition(s.Cond, then, otherwise)
	l.place(then)
	l.block(s.Then)
	l.jump(end)
	if s.Else != nil {
		l.place(otherwise)
		l.stmt(s.Else)
		l.jump(end)
	}
	l.place(end)
	l.forgetBoxes()
}

func (l *lowering) returnStatement(s *Return) {
	if l.inHandler {
		l.fail("a cleanup cannot return")
	}
	if l.inValue {
		l.fail("return cannot leave a block whose value is used")
	}
	value := mir.NoValue
	if s.Value != nil {
		value = l.wholeStatement(s.Value)
	}
	l.runHandlers(nil)
	l.ret(value)
}

// loopExits says where continue and break go.
type loopExits struct {
	next, end *label
	scope     *scope
}

func (l *lowering) exitRound(word string, target func(*loopExits) *label) {
	if l.loop == nil && l.inValue {
		l.fail("%s cannot leave a block whose value is used", word)
	}
	if l.loop == nil {
		l.fail("%s is in no loop", word)
	}
	l.runHandlers(l.loop.scope)
	l.jump(target(l.loop))
}

func (l *lowering) whileLoop(s *Loop) {
	l.repeat(l.assignedIn(s), func(head, end *label) {
		body := l.newLabel()
		l.condition(s.Cond, body, end)
		l.place(body)
		l.loopBody(s.Body, head, end)
	})
}

// rangeLoop evaluates both bounds once, and counts up to the second, which it leaves out.
func (l *lowering) rangeLoop(s *RangeLoop) {
	from := l.named(s.Name, l.expr(s.From))
	to := l.expr(s.To)
	l.openScope()
	carried := l.assignedIn(s.Body)
	index := l.declareVariable(s.Name, from)
	l.variables[index].readOnly = true
	l.repeat(append(carried, index), func(head, end *label) {
		step := l.newLabel()
		l.goOnIf(l.apply(mir.Lt, l.variables[index].value, to), end)
		l.loopBody(s.Body, step, end)
		l.place(step)
		l.set(index, l.apply(mir.Add, l.variables[index].value, l.constant(mir.Int(1))))
		l.jump(head)
	})
	l.closeScope()
}

// repeat lowers a loop. The carried variables get a phi at its head, and round jumps back there or to the end.
func (l *lowering) repeat(carried []int, round func(head, end *label)) {
	head, end := l.newLabel(), l.newLabel()
	l.jump(head)
	l.place(head)
	var phis []*mir.Instr
	for _, slot := range carried {
		phis = append(phis, l.newPhi(slot))
	}
	l.loopDepth++
	round(head, end)
	l.loopDepth--
	l.changed(head) // takes in the phis, should nothing jump back
	for i, slot := range carried {
		head.fill(phis[i], slot)
	}
	l.place(end)
}

func (l *lowering) loopBody(body *Block, next, end *label) {
	outer := l.loop
	l.loop = &loopExits{next, end, l.scope}
	l.block(body)
	l.loop = outer
	l.jump(next)
}

// assignedIn returns the variables in scope whose names are assigned anywhere in a node.
func (l *lowering) assignedIn(node Node) []int {
	slots := map[int]bool{}
	Inspect(node, func(n Node) bool {
		assign, isAssign := n.(*Assign)
		if !isAssign {
			return true
		}
		slot, found := l.variableNamedBy(assign.Target)
		if found {
			slots[slot] = true
		}
		return true
	})
	return slices.Sorted(maps.Keys(slots))
}

func (l *lowering) variableNamedBy(e Expr) (slot int, found bool) {
	name, isName := e.(*Name)
	if !isName {
		return 0, false
	}
	return l.lookUp(name.Name)
}
