;; Warn of division by zero, overflow and invalid values in float64 arithmetic.
;;
;; WebAssembly has no floating-point status. NumPy keeps the flags in a variable, which only its
;; integer code sets. Here they are worked out from values, by the rules of IEEE 754: NaN from
;; operands that are not NaN is invalid, and infinity from finite operands is a division by zero at
;; a pole and otherwise an overflow. NumPy then reports them as it does on a desktop.

;; The kinds of value that matter, as bits
(define $NAN 1 $INFINITE 2 $NOT_FINITE 3 $POLE 4)

(func $kind (param $x f64) (result i32)
  (local.set $x (f64.abs (local.get $x)))
  (if (f64.ne (local.get $x) (local.get $x))
    (then (return (i32.const $NAN))))
  (if (f64.eq (local.get $x) (f64.const inf))
    (then (return (i32.const $INFINITE))))
  (select (i32.const $POLE) (i32.const 0) (f64.eq (local.get $x) (f64.const 0))))

;; The flag that is due, given the kinds of a result and of its operands
(func $flag_due (param $result i32) (param $operands i32) (result i32)
  (if (i32.and (local.get $result) (i32.const $NAN))
    (then (return
      (select (i32.const 0) (i32.const $FE_INVALID) (i32.and (local.get $operands) (i32.const $NAN))))))
  (if (i32.or
        (i32.eqz (i32.and (local.get $result) (i32.const $INFINITE)))
        (i32.and (local.get $operands) (i32.const $NOT_FINITE)))
    (then (return (i32.const 0))))
  (select
    (i32.const $FE_DIVBYZERO) (i32.const $FE_OVERFLOW)
    (i32.and (local.get $operands) (i32.const $POLE))))

(func $raise (param $flags i32)
  (i32.store
    (global.get $npy__wasm_fenv_flags)
    (i32.or (i32.load (global.get $npy__wasm_fenv_flags)) (local.get $flags))))

;; ---- Arrays

;; Whether the values are all finite, as they must be if their sum is. This pass is all that an
;; ordinary call pays, so it takes four values at a time.
(func $sum_is_finite (param $x i32) (param $stride i32) (param $left i32) (result i32)
  (local $sum f64)
  (if (i32.eq (local.get $stride) (i32.const 8))
    (then (loop $fours
      (if (i32.ge_s (local.get $left) (i32.const 4))
        (then
          (local.set $sum (f64.add (local.get $sum) (f64.add
            (f64.add (f64.load (local.get $x)) (f64.load offset=8 (local.get $x)))
            (f64.add (f64.load offset=16 (local.get $x)) (f64.load offset=24 (local.get $x))))))
          (local.set $x (i32.add (local.get $x) (i32.const 32)))
          (local.set $left (i32.sub (local.get $left) (i32.const 4)))
          (br $fours))))))
  (loop $ones
    (if (local.get $left)
      (then
        (local.set $sum (f64.add (local.get $sum) (f64.load (local.get $x))))
        (local.set $x (i32.add (local.get $x) (local.get $stride)))
        (local.set $left (i32.sub (local.get $left) (i32.const 1)))
        (br $ones))))
  (f64.lt (f64.abs (local.get $sum)) (f64.const inf)))

;; Whether a loop is one of NumPy's own that take one or two float64 values and give another.
;; Other libraries' ufuncs have their own rules about when to warn.
(func $is_float_arithmetic (param $context i32) (param $method i32) (param $nin i32) (result i32)
  (block $no
    (br_if $no (i32.ne (call $operand_type (local.get $context) (local.get $nin)) (i32.const $NPY_DOUBLE)))
    (br_if $no (i32.ne (call $operand_type (local.get $context) (i32.const 0)) (i32.const $NPY_DOUBLE)))
    (br_if $no (i32.ne (call $operand_type (local.get $context) (i32.const 1)) (i32.const $NPY_DOUBLE)))
    (br_if $no (i32.ge_s (local.get $nin) (i32.const 3)))
    (br_if $no (i32.and
      (i32.load offset=$method.flags (local.get $method))
      (i32.const $NPY_METH_NO_FLOATINGPOINT_ERRORS)))
    (br_if $no (i32.eqz (i32.load offset=$context.caller (local.get $context))))
    (br_if $no (i32.load offset=$ufunc.core_enabled (i32.load offset=$context.caller (local.get $context))))
    (return (i32.lt_u
      (i32.sub (i32.load offset=$method.cached_loop (local.get $method)) (global.get $__table_base))
      (i32.const $table_size))))
  (i32.const 0))

;; The flags that are due after a loop of such a ufunc
(func $flags_of_loop (param $data i32) (param $strides i32) (param $left i32) (param $nin i32)
  (result i32)
  (local $x i32) (local $y i32) (local $out i32) (local $y_stride i32) (local $out_stride i32)
  (local $flags i32)
  (local.set $x (i32.load (local.get $data)))
  (local.set $y (call $item (local.get $data) (i32.sub (local.get $nin) (i32.const 1))))
  (local.set $y_stride (call $item (local.get $strides) (i32.sub (local.get $nin) (i32.const 1))))
  (local.set $out (call $item (local.get $data) (local.get $nin)))
  (local.set $out_stride (call $item (local.get $strides) (local.get $nin)))
  ;; In place, and so in a reduction, the result has overwritten an operand.
  (if (i32.or (i32.eq (local.get $x) (local.get $out)) (i32.eq (local.get $y) (local.get $out)))
    (then (return (i32.const 0))))
  (if (call $sum_is_finite (local.get $out) (local.get $out_stride) (local.get $left))
    (then (return (i32.const 0))))
  (loop $values
    (block $next
      (br_if $next (f64.lt (f64.abs (f64.load (local.get $out))) (f64.const inf)))
      (br_if $next (f64.ne (f64.load (local.get $x)) (f64.load (local.get $x))))
      (local.set $flags (i32.or (local.get $flags) (call $flag_due
        (call $kind (f64.load (local.get $out)))
        (i32.or
          (call $kind (f64.load (local.get $x)))
          (call $kind (select
            (f64.load (local.get $y))
            (f64.sub (f64.abs (f64.load (local.get $x))) (f64.const 1)) ;; log1p(-1), arctanh(1)
            (i32.eq (local.get $nin) (i32.const 2)))))))))
    (local.set $x (i32.add (local.get $x) (i32.load (local.get $strides))))
    (local.set $y (i32.add (local.get $y) (local.get $y_stride)))
    (local.set $out (i32.add (local.get $out) (local.get $out_stride)))
    (br_if $values (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
  (local.get $flags))

;; umath/legacy_array_method.c:38, which runs the inner loop of a ufunc
(wrap $call_cached_loop
  (param $context i32) (param $data i32) (param $lengths i32) (param $strides i32) (param $aux i32)
  (result i32)
  (local $method i32) (local $nin i32)
  (call $call_cached_loop.original
    (local.get $context) (local.get $data) (local.get $lengths) (local.get $strides) (local.get $aux))
  (local.set $method (i32.load offset=$context.method (local.get $context)))
  (local.set $nin (i32.load offset=$method.nin (local.get $method)))
  (if (call $is_float_arithmetic (local.get $context) (local.get $method) (local.get $nin))
    (then (call $raise (call $flags_of_loop
      (local.get $data) (local.get $strides) (i32.load (local.get $lengths)) (local.get $nin))))))

;; ---- Scalars

;; Return the result of a float64 operator, after any warning that is due, or NULL on an error.
(func $checked (param $result i32) (param $a i32) (param $b i32) (param $name i32) (result i32)
  (local $flag i32)
  (block $sound
    (br_if $sound (i32.eqz (local.get $result)))
    (br_if $sound (i32.ne
      (i32.load offset=$object.type (local.get $result))
      (call $address (i32.const $PyDoubleArrType_Type))))
    (br_if $sound (f64.lt (f64.abs (f64.load offset=$scalar.obval (local.get $result))) (f64.const inf)))
    ;; With an array of no dimensions, the work was left to a ufunc, which has warned.
    (br_if $sound (i32.or (call $is_array (local.get $a)) (call $is_array (local.get $b))))
    (local.set $flag (call $flag_due
      (call $kind (f64.load offset=$scalar.obval (local.get $result)))
      (i32.or
        (call $kind (call $PyFloat_AsDouble (local.get $a)))
        (call $kind (call $PyFloat_AsDouble (local.get $b))))))
    (call $PyErr_Clear)
    (br_if $sound (i32.eqz (local.get $flag)))
    ;; NPY_FPE_DIVIDEBYZERO and NPY_FPE_OVERFLOW are half of their flags.
    (br_if $sound (i32.eqz (call $PyUFunc_GiveFloatingpointErrors
      (call $address (local.get $name))
      (select
        (i32.const $NPY_FPE_INVALID) (i32.shr_u (local.get $flag) (i32.const 1))
        (i32.eq (local.get $flag) (i32.const $FE_INVALID))))))
    (call $Py_XDECREF (local.get $result))
    (return (i32.const 0)))
  (local.get $result))

;; umath/scalarmath.c.src, the operators of np.float64, and the division of np.int64
(data $add "scalar add")
(data $subtract "scalar subtract")
(data $multiply "scalar multiply")
(data $divide "scalar divide")
(data $power "scalar power")

(wrap $double_add (param $a i32) (param $b i32) (result i32)
  (call $checked (call $double_add.original (local.get $a) (local.get $b))
    (local.get $a) (local.get $b) (i32.const $add)))

(wrap $double_subtract (param $a i32) (param $b i32) (result i32)
  (call $checked (call $double_subtract.original (local.get $a) (local.get $b))
    (local.get $a) (local.get $b) (i32.const $subtract)))

(wrap $double_multiply (param $a i32) (param $b i32) (result i32)
  (call $checked (call $double_multiply.original (local.get $a) (local.get $b))
    (local.get $a) (local.get $b) (i32.const $multiply)))

(wrap $double_true_divide (param $a i32) (param $b i32) (result i32)
  (call $checked (call $double_true_divide.original (local.get $a) (local.get $b))
    (local.get $a) (local.get $b) (i32.const $divide)))

(wrap $longlong_true_divide (param $a i32) (param $b i32) (result i32)
  (call $checked (call $longlong_true_divide.original (local.get $a) (local.get $b))
    (local.get $a) (local.get $b) (i32.const $divide)))

(wrap $double_power (param $a i32) (param $b i32) (param $modulo i32) (result i32)
  (call $checked (call $double_power.original (local.get $a) (local.get $b) (local.get $modulo))
    (local.get $a) (local.get $b) (i32.const $power)))

;; ---- Casts

;; multiarray/lowlevel_strided_loops.c.src, the casts from double to an integer of 32 or 64 bits:
;; NaN and values out of range are invalid.
(func $cast_float_to_int
  (param $context i32) (param $data i32) (param $lengths i32) (param $strides i32) (param $aux i32)
  (result i32)
  (local $x i32) (local $left i32) (local $limit f64)
  (local.set $x (i32.load (local.get $data)))
  (local.set $left (i32.load (local.get $lengths)))
  (local.set $limit (select (f64.const 9223372036854775808) (f64.const 2147483648)
    (i32.eq (call $operand_type (local.get $context) (i32.const 1)) (i32.const $NPY_LONGLONG))))
  (loop $values
    (if (local.get $left)
      (then
        (if (i32.eqz (i32.and
              (f64.ge (f64.load (local.get $x)) (f64.neg (local.get $limit)))
              (f64.lt (f64.load (local.get $x)) (local.get $limit))))
          (then (call $raise (i32.const $FE_INVALID))))
        (local.set $x (i32.add (local.get $x) (i32.load (local.get $strides))))
        (local.set $left (i32.sub (local.get $left) (i32.const 1)))
        (br $values))))
  (call_indirect $StridedLoop
    (local.get $context) (local.get $data) (local.get $lengths) (local.get $strides) (local.get $aux)
    (i32.load offset=$method.strided_loop (i32.load offset=$context.method (local.get $context)))))
(pointer $cast_float_to_int.pointer $cast_float_to_int)
