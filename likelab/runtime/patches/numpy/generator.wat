;; A patch to numpy/random/_generator.

(define $imported_functions 199 $Generator.choice 301)

;; _generator.pyx:855, cdef np.npy_intp j. Cutting the counter to 32 bits makes a sample without
;; replacement from billions run for ever. Only its first value is cut in the compiled code.
(edit $Generator.choice 1 (old (i64.sub) (i64.extend32_s) (local.tee 36)) (new (i64.sub) (local.tee 36)))
