;; Let intp stand for the 64-bit integer that it is on a desktop.
;;
;; Positions and counts, such as the results of argsort and bincount, have the type intp. It must
;; keep the size of a pointer, since compiled libraries read such arrays directly. So an intp array
;; holds its values in 32 bits, gives 64-bit scalars, is widened for arithmetic, and accepts any
;; int64 value that fits. Storing one that does not is an error.

;; Two C types have 32 bits. Whoever asks for int32 gets int, which overflows as on a desktop, and
;; that leaves long to intp. multiarray/conversion_utils.c:1239, "i4": newtype = NPY_INT32
(data $signed_types 1 3 5 9)
(edit $_convert_from_str 1 (old (i32.const 343584)) (new (i32.const $signed_types)))

;; multiarray/scalartypes.c.src:4588, the tp_name of the two scalar types
(define $numpy.intc 70031 $numpy.int32 94788)
(data $numpy.intp "numpy.intp")
(edit $__wasm_apply_data_relocs 1 (old (i32.const $numpy.int32)) (new (i32.const $numpy.intp)))
(edit $__wasm_apply_data_relocs 1 (old (i32.const $numpy.intc)) (new (i32.const $numpy.int32)))

;; ---- Scalars

;; multiarray/scalarapi.c:465: an element of an intp array is an int64.
(wrap $PyArray_Scalar (param $data i32) (param $descr i32) (param $base i32) (result i32)
  (local $wide i32)
  (if (i32.or
        (i32.ne (i32.load offset=$descr.type_num (local.get $descr)) (i32.const $NPY_LONG))
        (i32.eq (i32.load8_u offset=$descr.byteorder (local.get $descr)) (i32.const 0x3e))) ;; >
    (then (return
      (call $PyArray_Scalar.original (local.get $data) (local.get $descr) (local.get $base)))))
  (global.set $__stack_pointer
    (local.tee $wide (i32.sub (global.get $__stack_pointer) (i32.const 16))))
  (i64.store (local.get $wide) (i64.load32_s (local.get $data)))
  (call $PyArray_Scalar.original
    (local.get $wide)
    (i32.load offset=$dtype.singleton (i32.load (global.get $_LongLong_dtype)))
    (i32.const 0))
  (global.set $__stack_pointer (i32.add (local.get $wide) (i32.const 16))))

;; ---- Arithmetic

(func $is_intp_array (param $object i32) (result i32)
  (if (i32.eqz (call $is_array (local.get $object)))
    (then (return (i32.const 0))))
  (i32.eq
    (i32.load offset=$descr.type_num (i32.load offset=$array.descr (local.get $object)))
    (i32.const $NPY_LONG)))

;; umath/ufunc_object.c:5047: a ufunc that is given an intp array hands the call to a function in
;; its __dict__, if intp.py has put one there.
(data $call_key "_call_with_intp")
(data $outer_key "_outer_with_intp")
(wrap $ufunc_generic_fastcall
  (param $ufunc i32) (param $args i32) (param $count i32) (param $kwnames i32) (param $outer i32)
  (result i32)
  (local $at i32) (local $handler i32)
  (local.set $at (i32.load offset=$ufunc.nin (local.get $ufunc)))
  (block $as_usual
    (br_if $as_usual (i32.lt_s (local.get $count) (local.get $at)))
    (loop $inputs
      (br_if $as_usual (i32.eqz (local.get $at)))
      (local.set $at (i32.sub (local.get $at) (i32.const 1)))
      (br_if $inputs (i32.eqz (call $is_intp_array (call $item (local.get $args) (local.get $at))))))
    (local.set $handler
      (call $PyDict_GetItemString
        (i32.load offset=$ufunc.dict (local.get $ufunc))
        (call $address (select (i32.const $outer_key) (i32.const $call_key) (local.get $outer)))))
    (br_if $as_usual (i32.eqz (local.get $handler)))
    (return (call $PyObject_Vectorcall
      (local.get $handler) (local.get $args) (local.get $count) (local.get $kwnames))))
  (call $ufunc_generic_fastcall.original
    (local.get $ufunc) (local.get $args) (local.get $count) (local.get $kwnames) (local.get $outer)))

;; multiarray/multiarraymodule.c:907, 1020, 1419, 1499 and 2706: inner, dot, correlate and vdot find
;; their type by calling PyArray_DTypeFromObject on each operand. Where that is intp, use int64.
(func $type_of_product (param $object i32) (param $out i32) (result i32)
  (if (i32.lt_s (call $PyArray_DTypeFromObject (local.get $object) (local.get $out)) (i32.const 0))
    (then (return (i32.const -1))))
  (if (i32.eqz (i32.load (local.get $out)))
    (then (return (i32.const 0))))
  (if (i32.eq (i32.load offset=$descr.type_num (i32.load (local.get $out))) (i32.const $NPY_LONG))
    (then
      (call $Py_XDECREF (i32.load (local.get $out)))
      (i32.store (local.get $out) (call $PyArray_DescrFromType (i32.const $NPY_LONGLONG)))))
  (i32.const 0))

(edit $matrix_product 2 (old (call $PyArray_DTypeFromObject)) (new (call $type_of_product)))
(edit $PyArray_InnerProduct 2 (old (call $PyArray_DTypeFromObject)) (new (call $type_of_product)))
(edit $PyArray_Correlate 2 (old (call $PyArray_DTypeFromObject)) (new (call $type_of_product)))
(edit $PyArray_Correlate2 2 (old (call $PyArray_DTypeFromObject)) (new (call $type_of_product)))
(edit $array_vdot 2 (old (call $PyArray_DTypeFromObject)) (new (call $type_of_product)))

;; ---- Casts from int64, which are safe on a desktop

(func $is_int64_to_intp (param $from i32) (param $to i32) (param $casting i32) (result i32)
  (i32.and
    (i32.ge_s (local.get $casting) (i32.const $NPY_SAFE_CASTING))
    (i32.and
      (i32.eq (i32.load offset=$descr.type_num (local.get $from)) (i32.const $NPY_LONGLONG))
      (i32.eq (i32.load offset=$descr.type_num (local.get $to)) (i32.const $NPY_LONG)))))

;; multiarray/convert_datatype.c:907: an int64 array may be given where intp is wanted. The rule
;; for types (np.can_cast) stays, because libraries choose the type of their results by it.
(wrap $PyArray_CanCastArrayTo (param $array i32) (param $to i32) (param $casting i32) (result i32)
  (i32.or
    (call $is_int64_to_intp
      (i32.load offset=$array.descr (local.get $array)) (local.get $to) (local.get $casting))
    (call $PyArray_CanCastArrayTo.original (local.get $array) (local.get $to) (local.get $casting))))

;; umath/ufunc_type_resolution.c:1716 and 1723, whether an operand suits a loop: int64 suits a loop
;; for long, but only in a ufunc that has none for int64, such as many in scipy.special.
(func $suits_long_loop (param $from i32) (param $to i32) (param $casting i32) (param $ufunc i32)
  (result i32)
  (if (i32.eqz (call $is_int64_to_intp (local.get $from) (local.get $to) (local.get $casting)))
    (then (return (i32.const 0))))
  (i32.eqz (call $memchr
    (i32.load offset=$ufunc.types (local.get $ufunc))
    (i32.const $NPY_LONGLONG)
    (i32.mul
      (i32.load offset=$ufunc.ntypes (local.get $ufunc))
      (i32.load offset=$ufunc.nargs (local.get $ufunc))))))

(func $type_suits_loop (param $from i32) (param $to i32) (param $casting i32) (param $ufunc i32)
  (result i32)
  (i32.or
    (call $PyArray_CanCastTypeTo (local.get $from) (local.get $to) (local.get $casting))
    (call $suits_long_loop (local.get $from) (local.get $to) (local.get $casting) (local.get $ufunc))))

(func $array_suits_loop (param $array i32) (param $to i32) (param $casting i32) (param $ufunc i32)
  (result i32)
  (i32.or
    (call $PyArray_CanCastArrayTo.original (local.get $array) (local.get $to) (local.get $casting))
    (call $suits_long_loop
      (i32.load offset=$array.descr (local.get $array))
      (local.get $to) (local.get $casting) (local.get $ufunc))))

(edit $ufunc_loop_matches 1
  (old (local.get 2) (call $PyArray_CanCastTypeTo))
  (new (local.get 2) (local.get 0) (call $type_suits_loop)))
(edit $ufunc_loop_matches 1
  (old (call $PyArray_CanCastArrayTo))
  (new (local.get 0) (call $array_suits_loop)))

;; multiarray/lowlevel_strided_loops.c.src, _aligned_cast_longlong_to_long, with a check
(data $too_large
  "%lld is too large: in a browser, this array or function takes counts up to 2,147,483,647. "
  "An array of positions or counts takes larger ones after .astype(int).")
(data $refused 0 0)
(func $cast_int64_to_intp
  (param $context i32) (param $data i32) (param $lengths i32) (param $strides i32) (param $aux i32)
  (result i32)
  (local $from i32) (local $to i32) (local $left i32) (local $value i64)
  (local.set $from (i32.load (local.get $data)))
  (local.set $to (i32.load offset=4 (local.get $data)))
  (local.set $left (i32.load (local.get $lengths)))
  (loop $values
    (if (i32.eqz (local.get $left))
      (then (return (i32.const 0))))
    (local.set $value (i64.load (local.get $from)))
    (if (i64.ne (local.get $value) (i64.extend32_s (local.get $value)))
      (then
        (i64.store (call $address (i32.const $refused)) (local.get $value))
        (call $npy_gil_error
          (i32.load (global.get $PyExc_OverflowError))
          (call $address (i32.const $too_large))
          (call $address (i32.const $refused)))
        (return (i32.const -1))))
    (i32.store (local.get $to) (i32.load (local.get $from)))
    (local.set $from (i32.add (local.get $from) (i32.load (local.get $strides))))
    (local.set $to (i32.add (local.get $to) (i32.load offset=4 (local.get $strides))))
    (local.set $left (i32.sub (local.get $left) (i32.const 1)))
    (br $values))
  (i32.const 0))
(pointer $cast_int64_to_intp.pointer $cast_int64_to_intp)
