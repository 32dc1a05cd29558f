;; Put the checked casts of intp.wat and floats.wat to use.

(data $numeric_cast "numeric_cast")

;; Return the place in the table of the checked loop for a method, or 0 if it needs none.
(func $checked_cast (param $context i32) (result i32)
  (local $from i32) (local $to i32)
  (block $none
    (br_if $none (i32.load offset=$context.caller (local.get $context)))
    (br_if $none (call $strcmp
      (i32.load offset=$method.name (i32.load offset=$context.method (local.get $context)))
      (call $address (i32.const $numeric_cast))))
    (local.set $from (call $operand_type (local.get $context) (i32.const 0)))
    (local.set $to (call $operand_type (local.get $context) (i32.const 1)))
    (if (i32.and
          (i32.eq (local.get $from) (i32.const $NPY_LONGLONG))
          (i32.eq (local.get $to) (i32.const $NPY_LONG)))
      (then (return (i32.const $cast_int64_to_intp.pointer))))
    (if (i32.and
          (i32.eq (local.get $from) (i32.const $NPY_DOUBLE))
          (i32.or
            (i32.eq (local.get $to) (i32.const $NPY_LONGLONG))
            (i32.or
              (i32.eq (local.get $to) (i32.const $NPY_LONG))
              (i32.eq (local.get $to) (i32.const $NPY_INT)))))
      (then (return (i32.const $cast_float_to_int.pointer)))))
  (i32.const 0))

;; multiarray/array_method.c:223, which sets *loop to the inner loop of a method
(wrap $npy_default_get_strided_loop
  (param $context i32) (param $aligned i32) (param $move i32) (param $strides i32)
  (param $loop i32) (param $aux i32) (param $flags i32)
  (result i32)
  (local $checked i32)
  (call $npy_default_get_strided_loop.original
    (local.get $context) (local.get $aligned) (local.get $move) (local.get $strides)
    (local.get $loop) (local.get $aux) (local.get $flags))
  (if (local.tee $checked (call $checked_cast (local.get $context)))
    (then (i32.store (local.get $loop) (i32.add (global.get $__table_base) (local.get $checked))))))
