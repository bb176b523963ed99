// Text that was shortened in the middle of an emoji holds half a surrogate pair, which servers refuse as bad JSON. So
// all that is sent goes through `toWellFormed`, which Node 20 has.
/// <reference lib="es2024.string" />
