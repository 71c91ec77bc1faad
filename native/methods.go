package native

import (
	"slices"
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// methodFunc names the runtime's function for a method, or is empty for nil. Types that have a method of the same name share it.
func methodFunc(row *mir.Builtin) string {
	if row == nil {
		return ""
	}
	return "Method" + capitalized(row.Name()) + strconv.Itoa(len(row.Params))
}

// methodPlan is what a call does on receivers of some types. Where neither method applies, it traps.
type methodPlan struct {
	receivers mir.TypeSet
	// direct takes the arguments from the first on, and shorter those after a repeated receiver.
	direct, shorter *mir.Builtin
	// competes is set if direct takes just these arguments, so that it wins where they fit it.
	competes bool
	// forConsole is set if the only box that has the method is a ConsoleBox.
	forConsole bool
}

// isCommon reports whether a method is one of every box, to which the rules for odd counts of arguments do not apply.
func isCommon(name string) bool {
	rows := mir.Methods(mir.TypeBox, name)
	return rows != nil && !rows[0].Effects.Has(mir.Outputs)
}

func planMethod(receiver mir.Type, name string, argc int) methodPlan {
	plan, common := methodPlan{receivers: receiver.Set()}, isCommon(name)
	for _, row := range mir.Methods(receiver, name) {
		extra := argc - len(row.Params)
		ignoresExtra := name == "birth" || receiver == mir.TypeArray && !common
		if extra == 0 || extra > 0 && ignoresExtra {
			plan.direct, plan.competes = row, extra == 0
		}
		if extra == 1 && !common {
			plan.shorter = row
		}
	}
	plan.forConsole = receiver == mir.TypeBox && !common
	plan.competes = plan.competes && plan.shorter != nil
	return plan
}

func (p methodPlan) sameAs(other methodPlan) bool {
	return methodFunc(p.direct) == methodFunc(other.direct) && methodFunc(p.shorter) == methodFunc(other.shorter) &&
		p.competes == other.competes && p.forConsole == other.forConsole
}

// methodPlans groups the types of receiver on which a call does not always trap.
func (l *lowerer) methodPlans(in *mir.Instr) (plans []methodPlan, receivers mir.TypeSet) {
	for t := range l.f.Types(in.Args[0]).Each() {
		plan := planMethod(t, in.Name, len(in.Args)-1)
		if plan.shorter != nil && !l.f.Types(in.Args[1]).Has(t.Set()) {
			plan.shorter, plan.competes = nil, false
		}
		if plan.competes && plan.direct.Name() != "substring" && l.f.Types(in.Args[len(in.Args)-1]) == mir.Ints {
			plan.shorter, plan.competes = nil, false // as followPlan would find
		}
		if plan.direct == nil && plan.shorter == nil || plan.forConsole && !l.analysis.Symbols.IsConsole(mir.ConsoleBox) {
			continue
		}
		receivers |= t.Set()
		at := slices.IndexFunc(plans, plan.sameAs)
		if at < 0 {
			plans = append(plans, plan)
		} else {
			plans[at].receivers |= t.Set()
		}
	}
	return plans, receivers
}

func (l *lowerer) builtinMethod(in *mir.Instr, args []operand) operand {
	if in.Signature().IsUnmodelled() && l.f.Types(in.Args[0]).Has(mir.Boxes) {
		l.If(args[0].is(mir.TypeBox), func() { l.unsupported(in.Name + "() of a box") }, nil)
	}
	plans, receivers := l.methodPlans(in)
	if len(plans) == 0 {
		return l.callMethod(nil, args)
	}
	if receivers != l.f.Types(in.Args[0]) {
		l.runtime("NeedMethod", lir.Const(int64(receivers)), args[0].tag)
	}
	return l.followPlans(plans, args)
}

func (l *lowerer) followPlans(plans []methodPlan, args []operand) operand {
	first := func() operand { return l.followPlan(plans[0], args) }
	if len(plans) == 1 {
		return first()
	}
	return l.either(args[0].isAmong(plans[0].receivers), first, func() operand { return l.followPlans(plans[1:], args) })
}

func (l *lowerer) followPlan(plan methodPlan, args []operand) operand {
	receiver := args[0]
	if plan.forConsole {
		l.If(lir.Not(l.isKind(receiver, mir.ConsoleBox)), func() { l.callMethod(nil, args) }, nil)
	}
	direct := func() operand { return l.callMethod(plan.direct, args) }
	if plan.shorter == nil {
		return direct()
	}
	drops := lir.Bool(true)
	if receiver != args[1] {
		drops = l.runtime("Repeats", words(receiver, args[1])...)[0]
	}
	// The longer methods end in a position. Only substring starts with one too, which no receiver fits.
	if plan.competes && plan.direct.Name() != "substring" {
		drops = lir.Binary(lir.OpAnd, drops, lir.Not(args[len(args)-1].is(mir.TypeInt)))
	}
	return l.either(drops, func() operand { return l.callMethod(plan.shorter, args[1:]) }, direct)
}

// callMethod traps if row is nil.
func (l *lowerer) callMethod(row *mir.Builtin, args []operand) operand {
	if row == nil {
		l.runtime("TrapMethod", args[0].tag)
		return null
	}
	return l.callBuiltin(methodFunc(row), row, words(args[:1+len(row.Params)]...))
}
