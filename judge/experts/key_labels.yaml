# What an expert reads for each key of the generated suites' gold cards, by language.
ru:
  active_approval_limit_eur: Действующий лимит согласования, EUR
  actual: Факт
  approval_limit_eur: Лимит согласования, EUR
  approved_eur: Утверждено, EUR
  budget_left_eur: Остаток бюджета, EUR
  chair: Председатель
  closing: Конечный остаток
  commission: Комиссия
  cost: Стоимость
  counted_twice_eur: Учтено дважды, EUR
  currency_without_a_rate: Валюта без курса
  daily_penalty: Штраф за день
  deadline: Срок
  downtime_minutes: Простой, минут
  end_date: Дата окончания
  first_conflict: Первое противоречие
  forecast: Прогноз
  forecast_eur: Прогноз, EUR
  launch_date: Дата запуска
  left: Остаток
  loss_eur: Потери, EUR
  manager: Руководитель
  missing_input: Недостающие данные
  monthly_fee_eur: Плата в месяц, EUR
  notice_days: Срок уведомления, дней
  other_approval_limit_eur: Другой лимит согласования, EUR
  outstanding: Задолженность
  overrun_eur: Перерасход, EUR
  owner: Владелец
  provision: Резерв
  reserve_eur: Резерв, EUR
  response_hours: Срок ответа, часов
  risk_score: Оценка риска
  runner_up_cost_eur: Стоимость второго предложения, EUR
  sales: Продажи
  second_conflict: Второе противоречие
  shortfall: Дефицит
  site: Площадка
  spent_eur: Израсходовано, EUR
  total: Итого
  true_spend_eur: Фактические расходы, EUR
  twelve_months_eur: За двенадцать месяцев, EUR
  units: Количество единиц
  variance: Отклонение
  winning_cost_eur: Стоимость лучшего предложения, EUR
