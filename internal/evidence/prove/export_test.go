package prove

// RandomValue serves the tests outside the package too.
var RandomValue = randomValue
