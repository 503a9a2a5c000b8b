// The ladder, from the first rung up. Each line names the function that a file of this folder defines.
METHOD(globalMethod)
METHOD(sharedMethod)
METHOD(lanesMethod)
METHOD(cubMethod)
