/* What a traced copy calls. It includes nothing, so that no name can clash with the program's. */
#define register

int dropwell_enter(int site);
void dropwell_leave(int *unused);
void dropwell_step(int site, int is_repeat, int calls_out);
int dropwell_test(int is_true);
int dropwell_scanned(int count);
void dropwell_declare(int number, int first_site, int last_site, int is_unset,
                      const volatile void *address, int count, const long *measures);
void dropwell_touch(int how, const volatile void *address, long size);
void dropwell_check(int access, int level, int count, const long *indexes,
                    const volatile void *first, long element_size, long array_size);
void *dropwell_element(const volatile void *address, __SIZE_TYPE__ size);
void *dropwell_malloc(__SIZE_TYPE__ size);
void *dropwell_calloc(__SIZE_TYPE__ count, __SIZE_TYPE__ size);
void *dropwell_realloc(void *old, __SIZE_TYPE__ size);
void dropwell_free(void *address);

/* After a comma, an array has become a pointer. */
#define DROPWELL_IS_ARRAY(x) \
    (!__builtin_types_compatible_p(__typeof__(x), __typeof__(((void)0, (x)))))
#define DROPWELL_CHECK(access, level, count, indexes, x) \
    dropwell_check(access, level, count, indexes, (x), sizeof *(x), \
                   DROPWELL_IS_ARRAY(x) ? sizeof(x) : 0)
#define DROPWELL_ELEMENT(x) ((__typeof__(&(x)))dropwell_element(&(x), sizeof(x)))
#define DROPWELL_TOUCH(how, pointer) \
    dropwell_touch(DROPWELL_IS_ARRAY(*pointer) ? 0 : how, pointer, sizeof *pointer)
