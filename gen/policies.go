package gen

// policy builds one kind of statement.
type policy struct {
	weight int
	needs  Features
	fits   func(*function) bool // whether it can be built here; nil if anywhere
	build  func(*function)
}

// policies starts with one that always fits. It is set in init, as statements contain statements.
var policies []policy

func init() {
	type fn = function
	inLoop := func(f *fn) bool { return len(f.loops) > 0 }
	// In a loop, a call with odd arguments would count as a hot call that every optimizer has to rewrite.
	outsideLoops := func(f *fn) bool { return !inLoop(f) }
	canNest := func(f *fn) bool { return inLoop(f) && f.canLoop() }
	loops, kernel := (*fn).canLoop, (*fn).canRunKernel
	policies = []policy{
		{1, 0, nil, (*fn).arithmetic},
		{1, 0, nil, (*fn).scalarStatement},
		{2, Strings, nil, (*fn).stringMethods},
		{2, Strings, nil, (*fn).constantStrings},

		{3, 0, loops, (*fn).loopStatement},
		{3, 0, loops, (*fn).bareLoop},
		{1, 0, canNest, (*fn).triangular},
		{3, 0, inLoop, (*fn).ifStatement},
		{1, 0, nil, (*fn).shortCircuit},
		{2, Redundancy, nil, (*fn).sameTest},
		{6, Jumps, inLoop, (*fn).jumpStatement},
		{1, Jumps, loops, (*fn).severalLatches},
		{1, Irreducible, loops, (*fn).irreducible},
		{2, 0, loops, (*fn).rotation},
		{1, 0, loops, (*fn).longChain},
		{1, Mixed, loops, (*fn).changingType},

		{2, 0, nil, (*fn).touchCollection},
		{5, Edges, nil, (*fn).edgeAccess},
		{2, Edges | Arrays, nil, (*fn).guardedGet},
		{2, kindNeeds[aTable], loops, (*fn).retyped},
		{1, 0, inLoop, (*fn).freshCollection},
		{1, Arrays, loops, (*fn).overCollection},
		{1, Maps | Strings, nil, (*fn).keyTwins},
		{1, Arrays | Aliasing, nil, (*fn).nestedCollections},
		{3, kindNeeds[aTable], nil, (*fn).mergedCollections},
		{1, Aliasing, inLoop, (*fn).rebind},
		{4, Helpers | Arrays | Maps, nil, (*fn).helperCall},
		{2, Helpers | Arrays | Maps, nil, (*fn).runtimeHelperCall},

		{9, Redundancy, (*fn).canLocate, (*fn).sandwich},
		{2, Redundancy, (*fn).canLocate, (*fn).readInArms},
		{2, Edges | Arrays | Maps, nil, (*fn).staleTest},
		{6, Redundancy, (*fn).canLocate, (*fn).scramble},
		{1, Redundancy | Arrays, nil, (*fn).likeArms},
		{3, Redundancy, nil, (*fn).repeatedExpression},
		{1, Redundancy, nil, (*fn).crossedChoices},
		{1, Redundancy | Arrays | Maps, nil, (*fn).twinObjects},
		{3, Hoisting, func(f *fn) bool { return f.canLoop() && f.canLocate() }, (*fn).invariantLoad},
		{2, Hoisting, loops, (*fn).invariantWork},
		{3, Hoisting, loops, (*fn).neverRuns},
		{1, Hoisting, nil, (*fn).guardedDivision},

		{3, Algebra, nil, (*fn).intAlgebra},
		{2, Algebra, nil, (*fn).chainedConstants},
		{4, Algebra, nil, (*fn).otherAlgebra},
		{3, Algebra, nil, (*fn).constantOperands},
		{2, Algebra, nil, (*fn).twinConstants},
		{2, Algebra, nil, (*fn).truthiness},
		{2, Algebra | Floats, nil, (*fn).equalButDifferent},
		{1, Algebra | Floats | Strings, nil, (*fn).resultTypes},
		{2, Algebra, nil, (*fn).wrappingTests},

		{2, Functions, (*fn).canCall, (*fn).callHelper},
		{2, Functions, nil, (*fn).oddCalls},
		{2, Functions, func(f *fn) bool { return f.isMain }, (*fn).mixedReturns},
		{1, Functions | Strings, nil, (*fn).twinFunctions},
		{1, Functions | Recursion, func(f *fn) bool { return f.isMain && f.canCall() }, (*fn).recursion},
		{2, kindNeeds[aBox], nil, (*fn).boxStatement},

		{1, Bitwise, nil, (*fn).boolLogic},
		{2, Methods | Arrays, nil, (*fn).arrayMethods},
		{2, Methods | Arrays, nil, (*fn).readAcrossMethod},
		{1, Methods | Arrays | Strings, nil, (*fn).sortedTexts},
		{1, Methods | Maps | Strings, nil, (*fn).mapFields},
		{1, Methods | Strings, nil, (*fn).rareStringMethods},
		{2, OddArguments | Arrays, outsideLoops, (*fn).oddArguments},
		{1, OddArguments | Strings, nil, (*fn).repeatedString},
		{2, StringHelpers | Strings, nil, (*fn).substringShapes},
		{1, StringHelpers | Strings, nil, (*fn).stringHelperCall},
		{1, ValueBoxes | Strings, nil, (*fn).valueBoxes},
		{1, ValueBoxes, nil, (*fn).console},
		{1, TypedFields | Boxes, nil, (*fn).typedFields},
		{1, Checked, nil, (*fn).checkedArithmetic},
		{1, Variants, nil, (*fn).matchVariant},
		{1, Tables, nil, (*fn).tableLoads},
		{1, Externs, nil, (*fn).otherPrints},
		{1, Externs | Strings, nil, (*fn).environment},
		{1, Names | Functions, nil, (*fn).looseNames},
		{1, Names | Functions | Boxes, nil, (*fn).overrides},
		{3, Arguments, func(f *fn) bool { return f.isMain && len(f.Func.Params) > 0 }, (*fn).commandLine},
		{1, Weak | Arrays, (*fn).canWeaken, (*fn).liveTarget},
		{1, Weak | Arrays | Functions | Releases, (*fn).canWeaken, (*fn).deadTarget},
		{1, Debug, nil, (*fn).debug},

		{1, Kernels, loops, (*fn).congruential},
		{1, Kernels | Arrays, kernel, (*fn).matmul},
		{1, Kernels | Arrays, kernel, (*fn).linidx},
		{1, Kernels | Arrays | Maps, kernel, (*fn).mapKernel},
		{1, Kernels | Arrays, func(f *fn) bool { return f.weight == 1 && f.canLoop() }, (*fn).neighbours},
	}
}
