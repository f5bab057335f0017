-- A long name is cut as an identifier is.
select length(set_config('application_name', repeat('x', 63), false));
select length(set_config('application_name', repeat('x', 64), false));
select length(set_config('application_name', repeat('é', 40), false));
