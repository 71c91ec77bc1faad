package mutants

import "github.com/prepcheck/prepcheck/native/planted"

var loweringBugs = []Mutant{
	{Name: "logical-shift", Area: Lowering, About: ">> shifts in zeros", Tamper: planted.LogicalShift},
	{Name: "unsigned-remainder", Area: Lowering, About: "% is unsigned", Tamper: planted.UnsignedRemainder},
	{Name: "unsigned-compare", Area: Lowering, About: "< is unsigned", Tamper: planted.UnsignedCompare},
	{Name: "narrow-multiply", Area: Lowering, About: "* keeps 32 bits", Tamper: planted.NarrowMultiply},
	{Name: "no-type-checks", Area: Lowering, About: "operands are taken to have the right type", Tamper: planted.NoTypeChecks},
}
