package hako

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// match tries the arms in order, and the default last. lowerArm lowers what follows `=>`.
func (l *lowering) match(e *Match, lowerArm func(Expr) mir.Value) mir.Value {
	enum := l.enumOf(e)
	subject := l.expr(e.Subject)
	c := l.newChoice()
	for _, arm := range e.Arms {
		next := l.newLabel()
		l.arm(arm, enum, subject, c, next, lowerArm)
		l.place(next)
	}
	if e.Default != nil {
		l.give(c, lowerArm(e.Default))
	} else {
		l.checkExhaustive(e, enum)
		l.give(c, l.callExtern("panic", l.constant(mir.String("no arm matches"))))
	}
	return l.chosen(c)
}

func (l *lowering) arm(arm *Arm, enum *Enum, subject mir.Value, c choice, next *label, lowerArm func(Expr) mir.Value) {
	defer l.moveTo(l.moveTo(arm.Pos))
	l.openScope()
	switch {
	case arm.Shape == nil:
		l.testLiterals(arm.Literals, subject, next)
	case enum != nil:
		l.testVariant(arm.Shape, enum, subject, next)
		l.bindPayload(arm.Shape, enum, subject)
	case len(arm.Shape.Bindings) == 1 && arm.Shape.Enum == "":
		l.goOnIf(l.hasType(subject, arm.Shape.Name), next)
		l.bind(arm.Shape.Bindings[0], subject)
	default:
		l.fail("no single enum has %s and the other variants of this match", arm.Shape.Name)
	}
	if arm.Guard != nil {
		l.goOnIf(l.expr(arm.Guard), next)
	}
	l.give(c, lowerArm(arm.Value))
	l.closeScope()
}

func (l *lowering) testLiterals(literals []*Literal, subject mir.Value, otherwise *label) {
	matched := l.newLabel()
	for _, literal := range literals {
		l.goOnIf(l.apply(mir.Ne, subject, l.expr(literal)), matched)
	}
	l.jump(otherwise)
	l.place(matched)
}

func (l *lowering) bind(name string, value mir.Value) {
	if name != "_" {
		l.declareVariable(name, l.named(name, value))
	}
}

// enumOf returns the one enum that has all the variants which the arms name, or nil.
func (l *lowering) enumOf(e *Match) *Enum {
	var fitting []*Enum
	for _, enum := range l.enums {
		misfits := func(arm *Arm) bool { return arm.Shape == nil || !arm.Shape.belongsTo(enum) }
		if len(e.Arms) > 0 && !slices.ContainsFunc(e.Arms, misfits) {
			fitting = append(fitting, enum)
		}
	}
	if len(fitting) > 1 {
		l.fail("several enums have these variants; write one of them as Enum::Variant")
	}
	if len(fitting) == 0 {
		return nil
	}
	return fitting[0]
}

func (s *Shape) belongsTo(enum *Enum) bool {
	return (s.Enum == "" || s.Enum == enum.Name) && enum.tag(s.Name) >= 0
}

func (l *lowering) checkExhaustive(e *Match, enum *Enum) {
	if enum == nil {
		l.fail("this match needs a _ arm")
	}
	for _, variant := range enum.Variants {
		covers := func(arm *Arm) bool { return arm.Shape.Name == variant.Name && arm.Guard == nil }
		if !slices.ContainsFunc(e.Arms, covers) {
			l.fail("this match has no arm for %s::%s", enum.Name, variant.Name)
		}
	}
}

// variantOf checks that an enum has a variant which holds that many values.
func (l *lowering) variantOf(enum, name string, values int) mir.Variant {
	declared := l.enums[enum]
	if declared == nil || declared.tag(name) < 0 {
		l.fail("there is no variant %s::%s", enum, name)
	}
	tag := declared.tag(name)
	if len(declared.Variants[tag].Payload) != values {
		l.fail("%s::%s holds %d values, not %d", enum, name, len(declared.Variants[tag].Payload), values)
	}
	return mir.Variant{Name: name, Tag: int64(tag)}
}

// newVariant keeps several values in an array, as MIR's variants hold one.
func (l *lowering) newVariant(e *NewVariant) mir.Value {
	variant := l.variantOf(e.Enum, e.Variant, len(e.Args))
	payload := e.Args
	if len(payload) > 1 {
		payload = []Expr{&Array{e.Pos, e.Args}}
	}
	in := l.define(mir.OpVariantMake, e.Enum, l.exprs(payload)...)
	in.SetVariant(variant)
	return in.Dst
}

func (l *lowering) testVariant(shape *Shape, enum *Enum, subject mir.Value, otherwise *label) {
	variant := l.variantOf(enum.Name, shape.Name, len(shape.Bindings))
	tag := l.define(mir.OpVariantTag, enum.Name, subject).Dst
	l.goOnIf(l.apply(mir.Eq, tag, l.constant(mir.Int(variant.Tag))), otherwise)
}

func (l *lowering) bindPayload(shape *Shape, enum *Enum, subject mir.Value) {
	if len(shape.Bindings) == 0 {
		return
	}
	payload := l.define(mir.OpVariantProject, enum.Name, subject)
	payload.SetVariant(l.variantOf(enum.Name, shape.Name, len(shape.Bindings)))
	if len(shape.Bindings) == 1 {
		l.bind(shape.Bindings[0], payload.Dst)
		return
	}
	for i, name := range shape.Bindings {
		l.bind(name, l.callMethod(payload.Dst, "get", l.constant(mir.Int(int64(i)))))
	}
}

// guardLet binds after the else block. If that does not leave, taking the payload traps.
func (l *lowering) guardLet(s *GuardLet) {
	enum := l.enums[s.Pattern.Enum]
	if enum == nil {
		l.fail("guard let takes a pattern Enum::Variant(name) of a declared enum")
	}
	subject := l.expr(s.Value)
	otherwise, end := l.newLabel(), l.newLabel()
	l.testVariant(s.Pattern, enum, subject, otherwise)
	l.jump(end)
	l.place(otherwise)
	l.block(s.Else)
	l.jump(end)
	l.place(end)
	l.forgetBoxes()
	l.bindPayload(s.Pattern, enum, subject)
}
