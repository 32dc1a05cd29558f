;; Make the default integer long long, with 64 bits, in place of intp.

;; multiarray/abstractdtypes.c:79, the type of np.array(1): PyArray_DescrFromType(NPY_INTP)
(edit $discover_descriptor_from_pylong 2 (old (i32.const $NPY_LONG)) (new (i32.const $NPY_LONGLONG)))

;; multiarray/abstractdtypes.c:61, the type of a Python int alone: the same
(edit $int_default_descriptor 1 (old (i32.const $NPY_LONG)) (new (i32.const $NPY_LONGLONG)))

;; multiarray/abstractdtypes.c:232 and 262, the type of mask * 5: &PyArray_IntpDType
(edit $int_common_dtype 2 (old (global.get $_Intp_dtype)) (new (global.get $_LongLong_dtype)))

;; multiarray/descriptor.c:1643, dtype=int: PyArray_DescrFromType(NPY_INTP)
(edit $_convert_from_any 1
  (old (call $PyArray_DescrFromType (i32.const $NPY_LONG)))
  (new (call $PyArray_DescrFromType (i32.const $NPY_LONGLONG))))

;; multiarray/ctors.c:3353, np.arange: the same
(edit $PyArray_ArangeObj 1
  (old (call $PyArray_DescrFromType (i32.const $NPY_LONG)))
  (new (call $PyArray_DescrFromType (i32.const $NPY_LONGLONG))))

;; multiarray/convert_datatype.c:879, casting a Python int: PyArray_DescrNewFromType(NPY_INTP)
(edit $PyArray_CanCastArrayTo 1
  (old (i32.const $NPY_LONG) (i32.const $NPY_DOUBLE))
  (new (i32.const $NPY_LONGLONG) (i32.const $NPY_DOUBLE)))

;; multiarray/multiarraymodule.c:5827, the stand-in for a Python int: NPY_DEFAULT_INT
(edit $_multiarray_umath_exec 1
  (old (i32.const 0) (call $PyArray_DescrFromType (i32.const $NPY_LONG)))
  (new (i32.const 0) (call $PyArray_DescrFromType (i32.const $NPY_LONGLONG))))

;; umath/ufunc_object.c:641, when it is needed: PyArray_TYPE(*operand) != NPY_LONG
(edit $mark_pyscalar_operand 1
  (old (i32.load offset=$descr.type_num) (i32.const $NPY_LONG))
  (new (i32.load offset=$descr.type_num) (i32.const $NPY_LONGLONG)))

;; umath/ufunc_object.c:4942, np.square(5): *(npy_intp *)in = val; dt = ...(NPY_INTP)
(edit $ufunc_generic_fastcall 1
  (old (i32.store offset=2048) (i32.const $NPY_LONG))
  (new (i64.extend_i32_s) (i64.store offset=2048) (i32.const $NPY_LONGLONG)))

;; umath/ufunc_object.c:2494 to 2506, the type of a sum or product: signature[0] = ...
;; What would have had 32 bits gets 64, and keeps its sign.
(func $type_of_total (param $dtype i32) (result i32)
  (local $type i32)
  (local.set $type (i32.load offset=$dtype.type_num (local.get $dtype)))
  (if (i32.or
        (i32.eq (local.get $type) (i32.const $NPY_INT))
        (i32.eq (local.get $type) (i32.const $NPY_LONG)))
    (then (return (i32.load (global.get $_LongLong_dtype)))))
  (if (i32.or
        (i32.eq (local.get $type) (i32.const $NPY_UINT))
        (i32.eq (local.get $type) (i32.const $NPY_ULONG)))
    (then (return (i32.load (global.get $_ULongLong_dtype)))))
  (local.get $dtype))

(edit $reducelike_promote_and_resolve 1
  (old (i32.load) (local.tee 8) (i32.store))
  (new (call $type_of_total (i32.load)) (local.tee 8) (i32.store)))
